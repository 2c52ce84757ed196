package dev.sluice.queue.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.Times;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A queue's settings as a caller sends them. The read-only fields of a read are ignored. */
@RegisterForReflection
@JsonIgnoreProperties({"name", "counts", "oldestQueuedAt"})
public record QueueRequest(
        @Nullable Integer capacity,
        @Nullable String whenFull,
        @Nullable String maxWait,
        @Nullable Integer concurrency,
        @Nullable Integer keyConcurrency,
        @Nullable Integer keyCapacity,
        @Nullable Double rate,
        @Nullable Boolean paused) {

    public QueueLimits over(QueueLimits defaults) {
        return new QueueLimits(
                requireNonNullElse(capacity, defaults.capacity()),
                whenFull == null ? defaults.whenFull() : QueueLimits.WhenFull.of(whenFull),
                maxWait == null
                        ? defaults.maxWait()
                        : Times.duration("maxWait", maxWait, Duration.ZERO, QueueLimits.LONGEST_WAIT),
                requireNonNullElse(concurrency, defaults.concurrency()),
                requireNonNullElse(keyConcurrency, defaults.keyConcurrency()),
                keyCapacity == null ? defaults.keyCapacity() : keyCapacity,
                rate == null ? defaults.rate() : rate);
    }
}
