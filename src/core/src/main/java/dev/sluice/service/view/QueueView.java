package dev.sluice.service.view;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.Counts;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Times;
import dev.sluice.job.json.JsonShape;
import dev.sluice.service.request.QueueRequest;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A queue's settings and what it holds.
 *
 * @param oldestQueuedAt since when its longest-waiting queued job has waited, not counting those behind a durable function
 *     in a key's order
 * @param damage why it starts nothing until its settings are replaced
 */
@JsonShape
public record QueueView(
        String name,
        int capacity,
        int suspendedCapacity,
        QueueLimits.WhenFull whenFull,
        String maxWait,
        int concurrency,
        int keyConcurrency,
        @Nullable Integer keyCapacity,
        @Nullable BigDecimal rate,
        QueueOptions.Order order,
        @Nullable BigDecimal keyRate,
        QueueRequest.@Nullable Breaker breaker,
        QueueRequest.@Nullable Retention retention,
        QueueOptions.@Nullable Outbound outbound,
        boolean paused,
        Counts counts,
        @Nullable Instant oldestQueuedAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String damage) {

    public static QueueView of(String name, QueueSettings settings, Counts counts, @Nullable Instant oldestQueuedAt) {
        QueueLimits limits = settings.limits();
        String damage = settings.options().damage();
        QueueOptions options = settings.options().equals(QueueOptions.UNKNOWN.damaged(damage)) && damage != null
                ? QueueOptions.NONE
                : settings.options();
        return new QueueView(
                name,
                limits.capacity(),
                options.mostSuspended(),
                limits.whenFull(),
                Times.text(limits.maxWait()),
                limits.concurrency(),
                limits.keyConcurrency(),
                limits.keyCapacity(),
                plain(limits.rate()),
                options.order(),
                plain(options.keyRate()),
                QueueRequest.Breaker.of(options.breaker()),
                QueueRequest.Retention.of(options.retention()),
                options.outbound(),
                settings.paused(),
                counts,
                oldestQueuedAt,
                damage);
    }

    /** Whether a submit has to wait. */
    @JsonIgnore
    public boolean isFull() {
        return counts.active() >= capacity || counts.suspended() >= suspendedCapacity;
    }

    static @Nullable BigDecimal plain(@Nullable Double rate) {
        return rate == null ? null : BigDecimal.valueOf(rate).stripTrailingZeros();
    }
}
