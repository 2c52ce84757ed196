package dev.sluice.client;

import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** Looks inside an exception for the one that matters. */
final class Causes {

    /** A chain of causes may be a circle. */
    private static final int DEEPEST = 100;

    private Causes() {}

    /** What was thrown on another thread, without the wrappers in which futures pass it on. */
    static Throwable unwrap(Throwable thrown) {
        boolean wrapper = thrown instanceof ExecutionException || thrown instanceof CompletionException;
        return wrapper && thrown.getCause() != null ? unwrap(thrown.getCause()) : thrown;
    }

    /** The first of this type, among the exception and its causes. */
    static <T> Optional<T> find(Throwable thrown, Class<T> type) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }
}
