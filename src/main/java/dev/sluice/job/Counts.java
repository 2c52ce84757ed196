package dev.sluice.job;

/** A number of jobs for each state. */
public record Counts(long scheduled, long queued, long running, long succeeded, long failed, long cancelled) {
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);

    public long of(State state) {
        return switch (state) {
            case SCHEDULED -> scheduled;
            case QUEUED -> queued;
            case RUNNING -> running;
            case SUCCEEDED -> succeeded;
            case FAILED -> failed;
            case CANCELLED -> cancelled;
        };
    }

    public long unfinished() {
        return scheduled + queued + running;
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
                cancelled + (state == State.CANCELLED ? jobs : 0));
    }

    public Counts plus(Counts other) {
        return new Counts(
                scheduled + other.scheduled,
                queued + other.queued,
                running + other.running,
                succeeded + other.succeeded,
                failed + other.failed,
                cancelled + other.cancelled);
    }
}
