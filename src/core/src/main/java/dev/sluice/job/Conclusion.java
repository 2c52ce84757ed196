package dev.sluice.job;

/** How a job's end counts, for the steps after it and for its batch. */
public enum Conclusion {
    UNFINISHED,
    SUCCEEDED,
    /** A step that was skipped though nothing went wrong: it is for a failure, or comes after such a step. */
    UNNEEDED,
    FAILED,
    CANCELLED;

    public static Conclusion of(Job job) {
        return switch (job.state()) {
            case BLOCKED, SCHEDULED, QUEUED, RUNNING, SUSPENDED -> UNFINISHED;
            case SUCCEEDED -> SUCCEEDED;
            case FAILED -> FAILED;
            case CANCELLED -> job.upstream() != null && job.upstream().isUnneeded() ? UNNEEDED : CANCELLED;
        };
    }

    public boolean isSetback() {
        return this == FAILED || this == CANCELLED;
    }

    /** Whether the job may yet run, if only after a retry by hand. */
    public boolean mayRun() {
        return this == UNFINISHED || isSetback();
    }
}
