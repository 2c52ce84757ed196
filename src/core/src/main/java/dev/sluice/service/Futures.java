package dev.sluice.service;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;

/** Loops and failures, for steps that each give a future. */
public final class Futures {
    private Futures() {}

    /** Takes one step after another, until one says false or fails. It keeps nothing of those that are done. */
    public static CompletableFuture<Void> repeat(Supplier<CompletableFuture<Boolean>> step) {
        CompletableFuture<Void> all = new CompletableFuture<>();
        goOn(step, all);
        return all;
    }

    public static <T> CompletableFuture<Void> forEach(Iterable<T> items, Function<T, CompletableFuture<?>> step) {
        Iterator<T> rest = items.iterator();
        return repeat(() -> rest.hasNext()
                ? step.apply(rest.next()).thenApply(done -> true)
                : CompletableFuture.completedFuture(false));
    }

    public static CompletableFuture<Void> all(List<? extends CompletableFuture<?>> steps) {
        return CompletableFuture.allOf(steps.toArray(CompletableFuture<?>[]::new));
    }

    /** Gives what the step throws as its failure. */
    public static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> step) {
        return CompletableFuture.completedFuture(step).thenCompose(Supplier::get);
    }

    /** A failure without the wrapping that a later stage gives it. */
    public static Throwable cause(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both ends go to all.
    private static void goOn(Supplier<CompletableFuture<Boolean>> step, CompletableFuture<Void> all) {
        attempt(step).whenComplete((more, failure) -> {
            if (failure != null) {
                all.completeExceptionally(failure);
            } else if (more) {
                goOn(step, all);
            } else {
                all.complete(null);
            }
        });
    }
}
