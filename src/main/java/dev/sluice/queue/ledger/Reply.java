package dev.sluice.queue.ledger;

import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import org.jspecify.annotations.Nullable;

/**
 * A caller's answer, held back until the commit. It is sent on the caller's own event loop or the worker pool, so that
 * what the caller does next never runs on a thread of the store's.
 */
public final class Reply<T> {
    private final UniEmitter<? super T> emitter;
    private final @Nullable Context context = Vertx.currentContext();
    private @Nullable T value;
    private @Nullable Throwable failure;

    public Reply(UniEmitter<? super T> emitter) {
        this.emitter = emitter;
    }

    public Reply<T> hold(T answer) {
        value = answer;
        failure = null;
        return this;
    }

    public Reply<T> holdFailure(Throwable cause) {
        failure = cause;
        return this;
    }

    public void send() {
        if (context != null) {
            context.runOnContext(ignored -> emit());
        } else {
            Infrastructure.getDefaultExecutor().execute(this::emit);
        }
    }

    private void emit() {
        if (failure != null) {
            emitter.fail(failure);
        } else {
            emitter.complete(value);
        }
    }
}
