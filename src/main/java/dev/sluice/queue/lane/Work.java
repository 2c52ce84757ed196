package dev.sluice.queue.lane;

import dev.sluice.job.JobContext;
import dev.sluice.job.Lane;
import dev.sluice.job.Progress;
import dev.sluice.job.QueueOptions;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One attempt that may start now: a claimed job, or a lambda. It holds a slot of its lane. The consumer ends it with
 * exactly one of {@link #succeeded}, {@link #failed} and {@link #handBack}.
 */
public interface Work {

    String id();

    int attempt();

    Lane lane();

    @Nullable
    String key();

    Duration timeout();

    @Nullable
    String traceparent();

    byte @Nullable [] upload();

    default @Nullable String tracestate() {
        return null;
    }

    default QueueOptions.@Nullable Outbound outbound() {
        return null;
    }

    default @Nullable String claim() {
        return null;
    }

    default void completeLater(Duration within) {
        throw new UnsupportedOperationException("only a stored job can be completed later");
    }

    /** Keeps what an attempt had got when it was revoked, if that was for a cancel. */
    default void cancelledWith(Object partial) {}

    /** Whether it may run only while this replica has its lease. */
    boolean needsLease();

    Uni<?> start(JobContext context);

    /** Runs {@code abort} once the work has been cancelled or given to another, which may be at once. */
    void whenRevoked(Runnable abort);

    void progressed(Progress progress);

    void succeeded(@Nullable Object result, @Nullable Progress progress);

    void failed(Throwable failure, @Nullable Progress progress);

    void handBack(String reason);
}
