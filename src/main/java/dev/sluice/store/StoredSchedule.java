package dev.sluice.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A schedule's row.
 *
 * @param batch whether it submits a batch rather than a job
 * @param nextRunAt null while it is paused
 */
public record StoredSchedule(
        long seq,
        String name,
        String cron,
        String zone,
        boolean batch,
        @Nullable Instant nextRunAt,
        @Nullable Firing last) {

    /** One firing: the job or batch that it made, or why it could make none. */
    public record Firing(
            Instant at,
            @Nullable String job,
            @Nullable String batch,
            @Nullable String error) {}

    public boolean isPaused() {
        return nextRunAt == null;
    }

    public StoredSchedule withNextRun(@Nullable Instant next) {
        return new StoredSchedule(seq, name, cron, zone, batch, next, last);
    }

    public StoredSchedule withLast(Firing firing) {
        return new StoredSchedule(seq, name, cron, zone, batch, nextRunAt, firing);
    }
}
