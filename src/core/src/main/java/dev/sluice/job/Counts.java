package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collection;

/** A number of jobs for each state. JSON has {@code blocked} and {@code suspended} only where there are any. */
public record Counts(
        long scheduled,
        long queued,
        long running,
        long succeeded,
        long failed,
        long cancelled,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long blocked,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long suspended) {
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0, 0);

    public static Counts sum(Collection<Counts> all) {
        return all.stream().reduce(NONE, Counts::plus);
    }

    public long of(State state) {
        return switch (state) {
            case BLOCKED -> blocked;
            case SCHEDULED -> scheduled;
            case QUEUED -> queued;
            case RUNNING -> running;
            case SUSPENDED -> suspended;
            case SUCCEEDED -> succeeded;
            case FAILED -> failed;
            case CANCELLED -> cancelled;
        };
    }

    /** Those that count towards a capacity. */
    public long active() {
        return blocked + scheduled + queued + running;
    }

    public long unfinished() {
        return active() + suspended;
    }

    public long total() {
        return unfinished() + succeeded + failed + cancelled;
    }

    public Counts plus(State state, long jobs) {
        return new Counts(
                scheduled + (state == State.SCHEDULED ? jobs : 0),
                queued + (state == State.QUEUED ? jobs : 0),
                running + (state == State.RUNNING ? jobs : 0),
                succeeded + (state == State.SUCCEEDED ? jobs : 0),
                failed + (state == State.FAILED ? jobs : 0),
                cancelled + (state == State.CANCELLED ? jobs : 0),
                blocked + (state == State.BLOCKED ? jobs : 0),
                suspended + (state == State.SUSPENDED ? jobs : 0));
    }

    public Counts plus(Counts other) {
        return new Counts(
                scheduled + other.scheduled,
                queued + other.queued,
                running + other.running,
                succeeded + other.succeeded,
                failed + other.failed,
                cancelled + other.cancelled,
                blocked + other.blocked,
                suspended + other.suspended);
    }
}
