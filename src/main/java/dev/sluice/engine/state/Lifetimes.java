package dev.sluice.engine.state;

import dev.sluice.job.Job;
import dev.sluice.job.Messages;
import java.time.Instant;
import java.util.Objects;

/** Keeps stored messages to the lifetime that their queue has now. */
public final class Lifetimes {
    private Lifetimes() {}

    public static Job apply(Commit commit, Job job) {
        Instant expiry = Messages.expiry(
                job, commit.queue(job.spec().queue()).settings().options().profile());
        return job.state().isFinal()
                        || Objects.equals(expiry, job.spec().options().expiresAt())
                ? job
                : commit.moves().change(job, job.with(job.spec().options().withExpiry(expiry)));
    }

    /** A longer lifetime reaches the messages a few at a time. This saves one whose old time comes first. */
    public static Job applyIfExpired(Commit commit, Job job) {
        return job.hasExpired(commit.now()) ? apply(commit, job) : job;
    }
}
