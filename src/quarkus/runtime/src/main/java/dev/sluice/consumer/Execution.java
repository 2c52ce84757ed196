package dev.sluice.consumer;

import dev.sluice.job.Errors;
import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.Lane;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.Context;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One attempt in this process, of a stored job or a lambda. It ends once, by whichever comes first: the handler's answer,
 * the time-out, a cancel, or a release. Then its {@code Uni} is cancelled, its thread interrupted, and {@link #isCancelled}
 * turns true.
 */
abstract class Execution implements JobContext {
    private static final Logger LOG = Logger.getLogger(Execution.class);
    private static final Cancellable NOTHING = () -> {};

    final Lanes lanes;
    final Lane lane;

    private final Duration timeout;
    private final Context loop;
    private final AtomicBoolean over = new AtomicBoolean();

    /** How to report the first stop from outside, which may come before the start. */
    private final CompletableFuture<Runnable> stopped = new CompletableFuture<>();

    // Each is set once and then checks `over`, while the end sets `over` and then reads them: one side sees the other.
    private volatile Cancellable deadline = NOTHING;
    private volatile Cancellable thread = NOTHING;
    private volatile Cancellable subscription = NOTHING;

    private volatile Supplier<? extends @Nullable Object> partial = () -> null;
    private volatile Runnable onEnd = () -> {};

    Execution(Lanes lanes, Lane lane, Duration timeout, @Nullable String key) {
        this.lanes = lanes;
        this.lane = lane;
        this.timeout = timeout;
        loop = lanes.loopFor(key);
    }

    /** Calls the handler, on a thread of the lane. */
    abstract Uni<?> call();

    abstract void succeeded(@Nullable Object result);

    abstract void failed(Throwable failure);

    /** @param soFar what the attempt had got, if it was cancelled */
    abstract void released(String reason, @Nullable Object soFar);

    /** It has a slot of its lane, which {@code free} gives back. */
    @SuppressWarnings("FutureReturnValueIgnored") // Aborting does not throw.
    final void start(Runnable free) {
        onEnd = free;
        stopped.thenAccept(this::abort);
        try {
            thread = lanes.start(lane, loop, this::run);
        } catch (RuntimeException | Error noThread) {
            end(() -> failed(noThread));
        }
        cancelIfOver(thread);
    }

    /** Gives the work up, through no fault of its own. */
    final void release(String reason) {
        stopped.complete(() -> released(reason, null));
    }

    /** The work has been cancelled, or given to another. */
    final void revoke() {
        stopped.complete(() -> released("it was cancelled or taken over", partial.get()));
    }

    @Override
    public final void keepOnAbort(Supplier<? extends @Nullable Object> soFar) {
        partial = soFar;
    }

    @Override
    public final boolean isCancelled() {
        return over.get();
    }

    @Override
    public final <T> Uni<T> compute(Callable<T> step) {
        return lanes.compute(step);
    }

    private void run() {
        if (over.get()) {
            return;
        }
        deadline = lanes.after(timeout, () -> stopped.complete(this::timedOut));
        cancelIfOver(deadline);
        try {
            Uni<?> answer = call();
            if (answer == null) {
                throw JobFailure.retryable("the handler returned null instead of a Uni");
            }
            subscription = answer.subscribe()
                    .with(result -> end(() -> succeeded(result)), failure -> end(() -> failed(failure)));
            cancelIfOver(subscription);
        } catch (Throwable failure) {
            end(() -> failed(failure));
        }
    }

    private void timedOut() {
        JobFailure late = JobFailure.retryable(Errors.timedOut(timeout));
        Object soFar = partial.get();
        failed(soFar == null ? late : late.withResult(soFar));
    }

    /** Ends it from outside. The caller may be the engine, and what a handler does on cancel is not to run there. */
    private void abort(Runnable report) {
        if (over.compareAndSet(false, true)) {
            loop.runOnContext(ignored -> {
                try {
                    thread.cancel();
                    subscription.cancel();
                } catch (Throwable failure) {
                    LOG.warnf(failure, "Job %s failed while it was being stopped", id());
                }
                finish(report);
            });
        }
    }

    private void end(Runnable report) {
        if (over.compareAndSet(false, true)) {
            finish(report);
        }
    }

    /** The outcome is on its way before the slot is free, so that a drain which sees idle lanes misses none. */
    private void finish(Runnable report) {
        try {
            deadline.cancel();
            report.run();
        } catch (RuntimeException | Error fault) {
            // Without an outcome the job would stay running for as long as this process lives.
            failed(fault);
        } finally {
            onEnd.run();
        }
    }

    private void cancelIfOver(Cancellable part) {
        if (over.get()) {
            part.cancel();
        }
    }
}
