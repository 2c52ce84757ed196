package dev.sluice.engine;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Whoever one call of the core is for: where it hears its answers, what it may hold, and whether it is still there. A call
 * waits for one thing at a time.
 */
public final class Caller {
    /** For work that never leaves. What follows an answer runs on the engine's thread or a reader's, and must not block. */
    public static final Caller OWN = new Caller(Runnable::run, Allowance.ANY);

    private final Executor executor;
    private final Allowance allowance;

    // Each side sets its own and then reads the other's, so one of them sees both.
    private volatile @Nullable Future<?> awaited;
    private volatile boolean gone;

    /** The executor runs what follows an answer, so that this never holds up the engine or a reader. */
    public Caller(Executor executor, Allowance allowance) {
        this.executor = executor;
        this.allowance = allowance;
    }

    public Allowance allowance() {
        return allowance;
    }

    /** Cancels what it waits for, which gives up its turn, and ends the call there. */
    public void hangUp() {
        gone = true;
        Future<?> answer = awaited;
        if (answer != null) {
            answer.cancel(false);
        }
    }

    /** The same caller, for work that goes on to its end if this one hangs up. */
    public Caller staying() {
        return new Caller(executor, allowance);
    }

    public <T> CompletableFuture<T> await(CompletableFuture<T> answer) {
        return await(answer, unheard -> {});
    }

    /** For an answer that must not be dropped: {@code unheard} takes it, if the caller had gone when it arrived. */
    public <T> CompletableFuture<T> await(CompletableFuture<T> answer, Consumer<T> unheard) {
        awaited = answer;
        if (gone) {
            answer.cancel(false);
        }
        return answer.whenCompleteAsync(
                (value, failure) -> {
                    awaited = null;
                    if (gone && failure == null) {
                        unheard.accept(value);
                        throw new CancellationException();
                    }
                },
                executor);
    }
}
