package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.json.JsonShape;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The work of submitting a queue's jobs afresh to other queues, a few at a time.
 *
 * @param to null for the queue whose dead letter each job is
 * @param within the only queues that it may reach; null for all
 * @param rate the most jobs a second
 * @param total how many jobs were queued at its start; it moves no more
 */
@JsonShape
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Redrive(
        String id,
        @Nullable String to,
        @Nullable Set<String> within,
        @Nullable Integer rate,
        Instant startedAt,
        long total,
        long moved,
        Status status) {

    public enum Status {
        RUNNING,
        COMPLETED,
        CANCELLED,
        /** It met a job that is no dead letter, and has no queue of its own to send it to. */
        NO_ORIGIN,
        /** It met a job whose destination does not exist, or is out of its reach. */
        NO_DESTINATION
    }

    public boolean runs() {
        return status == Status.RUNNING;
    }

    /** How many more jobs it may have moved by this time. */
    public long allowance(Instant now) {
        long due = rate == null ? total : Duration.between(startedAt, now).toMillis() * rate / 1000;
        return Math.min(due, total) - moved;
    }

    /** One that is ahead of its rate, as after the clock has gone back, goes on from now. */
    public Redrive rewound(Instant now) {
        return rate == null || allowance(now) >= 0
                ? this
                : new Redrive(id, to, within, rate, now.minusMillis(moved * 1000 / rate), total, moved, status);
    }

    public Redrive after(long more, Status now) {
        return new Redrive(id, to, within, rate, startedAt, total, moved + more, now);
    }
}
