package dev.sluice.worker;

import dev.sluice.job.Errors;
import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.Lane;
import dev.sluice.job.Progress;
import dev.sluice.job.QueueOptions;
import dev.sluice.queue.lane.Work;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.Context;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's life. It ends once, by whichever comes first: the handler's answer, the time-out, a cancel, or a
 * hand-back. Then its {@code Uni} is cancelled, its thread interrupted, and {@link #isCancelled} turns true.
 */
final class Execution implements JobContext {
    private static final Logger LOG = Logger.getLogger(Execution.class);
    private static final Duration PROGRESS_EVERY = Duration.ofMillis(250);
    private static final Cancellable NOTHING = () -> {};

    private final AtomicBoolean over = new AtomicBoolean();
    private final AtomicBoolean progressPending = new AtomicBoolean();
    private final Work work;
    private final Lanes lanes;
    private final Context loop;
    private final Consumer<Execution> onEnd;

    // Each is set once and then checks `over`, while `end` sets `over` and then reads them: one side sees the other.
    private volatile Cancellable deadline = NOTHING;
    private volatile Cancellable thread = NOTHING;
    private volatile Cancellable subscription = NOTHING;
    private volatile @Nullable Progress progress;
    private volatile Supplier<? extends @Nullable Object> partial = () -> null;

    Execution(Work work, Lanes lanes, Context loop, Consumer<Execution> onEnd) {
        this.work = work;
        this.lanes = lanes;
        this.onEnd = onEnd;
        this.loop = loop;
    }

    void start() {
        work.whenRevoked(this::revoked);
        try {
            thread = lanes.start(work.lane(), loop, this::run);
        } catch (RuntimeException | Error noThread) {
            fail(noThread);
        }
        cancelIfOver(thread);
    }

    Lane lane() {
        return work.lane();
    }

    boolean needsLease() {
        return work.needsLease();
    }

    void handBack(String reason) {
        abort(() -> work.handBack(reason));
    }

    @Override
    public String id() {
        return work.id();
    }

    @Override
    public int attempt() {
        return work.attempt();
    }

    @Override
    public @Nullable String traceparent() {
        return work.traceparent();
    }

    @Override
    public @Nullable String tracestate() {
        return work.tracestate();
    }

    @Override
    public QueueOptions.@Nullable Outbound outbound() {
        return work.outbound();
    }

    @Override
    public @Nullable String claim() {
        return work.claim();
    }

    @Override
    public void completeLater(Duration within) {
        work.completeLater(within);
    }

    @Override
    public void keepOnAbort(Supplier<? extends @Nullable Object> soFar) {
        partial = soFar;
    }

    @Override
    public byte @Nullable [] upload() {
        return work.upload();
    }

    @Override
    public boolean isCancelled() {
        return over.get();
    }

    @Override
    public void progress(long done, long total) {
        progress = new Progress(done, total);
        if (!over.get() && progressPending.compareAndSet(false, true)) {
            lanes.after(PROGRESS_EVERY, this::saveProgress);
        }
    }

    @Override
    public <T> Uni<T> compute(Callable<T> step) {
        return lanes.compute(step);
    }

    private void run() {
        if (over.get()) {
            return;
        }
        deadline = lanes.after(work.timeout(), this::timeOut);
        cancelIfOver(deadline);
        try {
            Uni<?> answer = work.start(this);
            if (answer == null) {
                throw JobFailure.retryable("the handler returned null instead of a Uni");
            }
            subscription = answer.subscribe().with(result -> end(() -> work.succeeded(result, progress)), this::fail);
            cancelIfOver(subscription);
        } catch (Throwable failure) {
            fail(failure);
        }
    }

    private void saveProgress() {
        progressPending.set(false);
        Progress latest = progress;
        if (latest != null && !over.get()) {
            work.progressed(latest);
        }
    }

    private void timeOut() {
        abort(() -> {
            JobFailure late = JobFailure.retryable(Errors.timedOut(work.timeout()));
            Object soFar = partial.get();
            work.failed(soFar == null ? late : late.withResult(soFar), progress);
        });
    }

    private void revoked() {
        abort(() -> {
            Optional.ofNullable(partial.get()).ifPresent(work::cancelledWith);
            work.handBack("it was cancelled or taken over");
        });
    }

    private void fail(Throwable failure) {
        end(() -> work.failed(failure, progress));
    }

    /** Ends it from outside. The caller may be the engine, and what a handler does on cancel is not to run there. */
    private void abort(Runnable report) {
        if (over.compareAndSet(false, true)) {
            loop.runOnContext(ignored -> {
                try {
                    thread.cancel();
                    subscription.cancel();
                } catch (Throwable failure) {
                    LOG.warnf(failure, "Job %s failed while it was being stopped", work.id());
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
            work.failed(fault, null);
        } finally {
            onEnd.accept(this);
        }
    }

    private void cancelIfOver(Cancellable part) {
        if (over.get()) {
            part.cancel();
        }
    }
}
