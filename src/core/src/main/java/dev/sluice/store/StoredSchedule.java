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
        @Nullable Firing last,
        Tally tally) {

    /** One firing: the job or batch that it made, or why it could make none. */
    public record Firing(
            Instant at,
            @Nullable String job,
            @Nullable String batch,
            @Nullable String error) {}

    /**
     * How its firings have gone.
     *
     * @param skipped how many submitted nothing
     */
    public record Tally(
            @Nullable Instant lastSuccessAt,
            long skipped,
            @Nullable Instant lastSkippedAt) {
        public static final Tally NONE = new Tally(null, 0, null);
    }

    public boolean isPaused() {
        return nextRunAt == null;
    }

    public StoredSchedule withNextRun(@Nullable Instant next) {
        return new StoredSchedule(seq, name, cron, zone, batch, next, last, tally);
    }

    public StoredSchedule withLast(Firing firing) {
        return new StoredSchedule(seq, name, cron, zone, batch, nextRunAt, firing, tally);
    }

    public StoredSchedule succeeded(Instant at) {
        return new StoredSchedule(
                seq,
                name,
                cron,
                zone,
                batch,
                nextRunAt,
                last,
                new Tally(
                        tally.lastSuccessAt != null && tally.lastSuccessAt.isAfter(at) ? tally.lastSuccessAt : at,
                        tally.skipped,
                        tally.lastSkippedAt));
    }

    public StoredSchedule skipped(Instant at) {
        return new StoredSchedule(
                seq, name, cron, zone, batch, nextRunAt, last, new Tally(tally.lastSuccessAt, tally.skipped + 1, at));
    }
}
