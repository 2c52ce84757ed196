package dev.sluice.service.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.engine.rule.KeyRules;
import dev.sluice.job.Counts;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.json.JsonShape;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One key of a queue. A limit that is null follows the queue's.
 *
 * @param breaker {@code closed} or {@code open}
 * @param failedJob the job whose failure has paused it
 * @param damage why it starts nothing until its settings are replaced
 */
@JsonShape
public record KeyView(
        String key,
        Unfinished counts,
        @Nullable Instant oldestQueuedAt,
        boolean paused,
        @Nullable String failedJob,
        String breaker,
        @Nullable Integer concurrency,
        @Nullable BigDecimal rate,
        @Nullable Integer capacity,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String damage) {

    public record Unfinished(
            long blocked,
            long scheduled,
            long queued,
            long running,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long suspended) {}

    public static KeyView of(KeyRules key, Counts jobs, @Nullable Instant oldestQueuedAt) {
        KeyLimits own = key.control().limits();
        return new KeyView(
                key.key(),
                new Unfinished(jobs.blocked(), jobs.scheduled(), jobs.queued(), jobs.running(), jobs.suspended()),
                oldestQueuedAt,
                key.isPaused(),
                key.isPaused() ? key.control().failedJob() : null,
                key.isBreakerOpen() ? "open" : "closed",
                own.concurrency(),
                QueueView.plain(own.rate()),
                own.capacity(),
                key.control().damage());
    }
}
