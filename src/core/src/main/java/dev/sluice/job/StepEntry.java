package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of one durable call of a job. Once it is over it never changes, so every replay sees the same.
 *
 * @param number its place among its job's entries
 * @param version drawn as its number is, each time that it changes
 * @param attempts the tries of a step that have ended
 * @param changedAt when it ended, or began its present wait
 * @param until when a sleep ends, a wait times out, or a step may be tried again
 * @param awaits the signals of a wait, the children of a join, or the queue and key in which a start has found no room
 */
public record StepEntry(
        Id id,
        Kind kind,
        long number,
        long version,
        Status status,
        int attempts,
        Instant startedAt,
        Instant changedAt,
        @Nullable Instant until,
        List<String> awaits,
        @Nullable RawJson value,
        @Nullable String error) {

    public record Id(long job, String name) {}

    public enum Kind {
        STEP,
        SLEEP,
        WAIT,
        START,
        JOIN;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public enum Status {
        WAITING,
        /** A step is being tried again. Its first try has no entry. */
        RUNNING,
        SUCCEEDED,
        FAILED,
        /** Never stored: it is how an entry shows that was open when its job ended. */
        CANCELLED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static StepEntry opened(Id id, long number, StepCall call, Instant now) {
        Duration patience = call.patience();
        return new StepEntry(
                id,
                call.kind(),
                number,
                number,
                Status.WAITING,
                0,
                now.minus(call.took()),
                now,
                patience == null ? null : now.plus(patience),
                call.awaits(),
                null,
                null);
    }

    public boolean isOver() {
        return status == Status.SUCCEEDED || status == Status.FAILED;
    }

    public boolean isDue(Instant now) {
        return until != null && !until.isAfter(now);
    }

    /** What counts towards its job's limit. */
    public long bytes() {
        return (value == null ? 0 : value.bytes().length)
                + awaits.stream().mapToLong(String::length).sum();
    }

    /** The id of the job that a start has stored or found. */
    public @Nullable String child() {
        return kind == Kind.START && value != null ? Json.read(value.bytes(), String.class) : null;
    }

    public StepEntry succeeded(@Nullable RawJson result, Instant now) {
        return moved(Status.SUCCEEDED, attempts + 1, now, until, result, null);
    }

    public StepEntry failed(String why, Instant now) {
        return moved(Status.FAILED, attempts + 1, now, until, null, Errors.storable(why));
    }

    /** Ends one try of a step. */
    public StepEntry tried(Outcome outcome, RetryPolicy retry, Instant now, RandomGenerator random) {
        StepEntry untimed = moved(status, attempts, now, null, null, error);
        if (!(outcome instanceof Outcome.Failed failure)) {
            return untimed.succeeded(outcome.result(), now);
        }
        if (failure.permanent() || attempts + 1 >= retry.attempts()) {
            return untimed.failed(failure.error(), now);
        }
        Instant next = now.plusMillis(
                retry.waitAfter(attempts + 1, failure.retryAfter(), random).toMillis());
        return moved(Status.WAITING, attempts + 1, now, next, null, Errors.storable(failure.error()));
    }

    public StepEntry running() {
        return moved(Status.RUNNING, attempts, changedAt, null, null, error);
    }

    /** A wait that seems to begin in the future began before the clock went back, and begins again. */
    public StepEntry rewound(Instant now) {
        return until != null && ClockSetback.moves(changedAt, until, now)
                ? moved(status, attempts, now, now.plus(Duration.between(changedAt, until)), null, error)
                : this;
    }

    public StepEntry awaiting(List<String> others) {
        return new StepEntry(
                id, kind, number, version, status, attempts, startedAt, changedAt, until, others, value, error);
    }

    public StepEntry asVersion(long next) {
        return new StepEntry(
                id, kind, number, next, status, attempts, startedAt, changedAt, until, awaits, value, error);
    }

    private StepEntry moved(
            Status to, int tries, Instant at, @Nullable Instant time, @Nullable RawJson result, @Nullable String why) {
        return new StepEntry(id, kind, number, version, to, tries, startedAt, at, time, awaits, result, why);
    }
}
