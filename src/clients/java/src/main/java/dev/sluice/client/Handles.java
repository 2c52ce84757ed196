package dev.sluice.client;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the method that runs the jobs of a {@link JobType}. It takes the input, the {@link Job}, or both. It may block, and
 * gives the result, nothing, or a {@code CompletionStage}, {@code Uni} or {@code Mono} of it.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Handles {
    /** The most of its jobs that run at once in this process, on threads of their own. By default it shares those of all. */
    int concurrency() default 0;
}
