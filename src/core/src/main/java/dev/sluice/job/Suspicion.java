package dev.sluice.job;

/** Which jobs may be killing the processes that run them. */
public final class Suspicion {

    private Suspicion() {}

    /**
     * Whether a queued or running job is to have its process to itself. One loss is mostly a machine's fault, and to run
     * all its jobs one by one would be slow. So this begins at the third attempt, or at the last if that comes sooner.
     */
    public static boolean runsAlone(Job job) {
        int attempt = job.state() == State.RUNNING ? job.spent() : job.spent() + 1;
        return Errors.isLoss(job.error())
                && attempt >= Math.min(3, job.spec().retry().attempts());
    }
}
