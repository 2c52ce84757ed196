package dev.sluice.client;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Objects that stand for work still to be done. Other libraries' types go by name, so that none is a dependency. */
final class Deferred {

    /** The types that give one value, each with its method that starts the work and gives a CompletionStage. */
    private static final Map<String, String> STARTERS = Map.of(
            "reactor.core.publisher.Mono", "toFuture",
            "io.smallrye.mutiny.Uni", "subscribeAsCompletionStage",
            "io.vertx.core.Future", "toCompletionStage");

    private static final Pattern OTHERS =
            Pattern.compile("java\\.util\\.concurrent\\.(Future|CompletionStage|Flow\\$Publisher)"
                    + "|org\\.reactivestreams\\.Publisher|io\\.reactivex\\..*Source"
                    + "|kotlinx\\.coroutines\\.(Job|flow\\.Flow)");

    private record Traits(boolean deferred, Optional<Method> starter) {}

    private static final ClassValue<Traits> TRAITS = new ClassValue<>() {
        @Override
        protected Traits computeValue(Class<?> type) {
            Optional<Method> starter = supertypes(type)
                    .filter(each -> STARTERS.containsKey(each.getName()))
                    .flatMap(each -> Arrays.stream(each.getMethods())
                            .filter(method -> method.getName().equals(STARTERS.get(each.getName()))))
                    .filter(method -> method.getParameterCount() == 0)
                    .findAny();
            boolean other = supertypes(type).map(Class::getName).anyMatch(OTHERS.asMatchPredicate());
            return new Traits(starter.isPresent() || other, starter);
        }
    };

    private Deferred() {}

    static boolean is(Object value) {
        return TRAITS.get(value.getClass()).deferred;
    }

    /** The future of what a handler returned, with its work started. Null if it is a plain value. */
    static @Nullable Future<?> start(@Nullable Object result) throws ReflectiveOperationException {
        if (result == null || !is(result)) {
            return null;
        }
        if (result instanceof CompletionStage<?> stage) {
            return stage.toCompletableFuture();
        }
        if (result instanceof Future<?> future) {
            return future;
        }
        Method starter = TRAITS.get(result.getClass())
                .starter
                .orElseThrow(() -> JobException.permanent("the handler returned a "
                        + result.getClass().getName() + ", which the worker cannot wait for. Return a value,"
                        + " a Future, a CompletionStage, a Mono or a Uni"));
        return start(starter.invoke(result));
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
        Stream<Class<?>> direct =
                Stream.concat(Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()));
        return Stream.concat(Stream.of(type), direct.flatMap(Deferred::supertypes));
    }
}
