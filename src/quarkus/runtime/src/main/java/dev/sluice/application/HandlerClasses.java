package dev.sluice.application;

import io.quarkus.runtime.annotations.Recorder;
import java.util.List;
import java.util.function.Supplier;

/** The classes of the beans that have {@code @Handles} methods, as the build found them. */
public record HandlerClasses(List<Class<?>> all) {
    @Recorder
    public static class FromTheBuild {
        public Supplier<HandlerClasses> of(List<Class<?>> found) {
            return () -> new HandlerClasses(found);
        }
    }
}
