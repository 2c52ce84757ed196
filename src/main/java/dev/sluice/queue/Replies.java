package dev.sluice.queue;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Gives a caller the answer that a thread of the store's has for it. It arrives on the caller's own event loop or the
 * worker pool, so that what the caller does next never holds that thread up.
 */
public final class Replies {

    private Replies() {}

    /** For work that goes on to its end if its caller leaves. */
    public static <T> Uni<T> toTheEnd(Uni<T> work) {
        return of(() -> work.subscribeAsCompletionStage().copy());
    }

    /** Cancelling the {@code Uni} cancels the future. */
    public static <T> Uni<T> of(Supplier<CompletableFuture<T>> ask) {
        return of(ask, unheard -> {});
    }

    /**
     * For an answer that must not be dropped.
     *
     * @param unheard takes an answer whose caller had gone when it arrived
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The emitter gets both ends.
    public static <T> Uni<T> of(Supplier<CompletableFuture<T>> ask, Consumer<T> unheard) {
        return Uni.createFrom().emitter(emitter -> {
            Context context = Vertx.currentContext();
            Executor caller = context == null
                    ? Infrastructure.getDefaultExecutor()
                    : step -> context.runOnContext(ignored -> step.run());
            CompletableFuture<T> answer = ask.get();
            AtomicBoolean over = new AtomicBoolean();
            emitter.onTermination(() -> {
                over.set(true);
                answer.cancel(false);
            });
            answer.whenComplete((value, failure) -> caller.execute(() -> {
                if (failure == null && over.get()) {
                    unheard.accept(value);
                } else if (failure == null) {
                    emitter.complete(value);
                } else if (!over.get()) {
                    emitter.fail(
                            failure instanceof CompletionException && failure.getCause() != null
                                    ? failure.getCause()
                                    : failure);
                }
            }));
        });
    }
}
