package dev.sluice.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.JobSpec;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.MessageProfile;
import dev.sluice.job.MessageProfile.DeadLetter;
import dev.sluice.job.QueueSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/** What a queue's {@link MessageProfile} means for its messages: their lifetime, and when they become dead letters. */
public final class MessageRules {
    private MessageRules() {}

    /** Gives a message the lifetime that its queue has now. */
    public static Job applyLifetime(Commit commit, Job job) {
        Instant expiry = MessageJobs.expiry(
                job, commit.queue(job.spec().queue()).settings().options().profile());
        return job.state().isFinal()
                        || Objects.equals(expiry, job.spec().options().expiresAt())
                ? job
                : commit.moves.change(job, job.with(job.spec().options().withExpiry(expiry)));
    }

    /** A longer lifetime reaches the messages a few at a time. This saves one whose old time comes first. */
    public static Job applyLifetimeIfExpired(Commit commit, Job job) {
        return job.hasExpired(commit.now()) ? applyLifetime(commit, job) : job;
    }

    /**
     * Moves a queued message that has used its attempts, and says whether it did. While the other queue is full or missing
     * the job stays and is tried again, so that neither it nor the bound is lost. It is asked as a job is about
     * to start, so a changed rule holds for the jobs that are stored already, and an outcome that comes late counts until then.
     */
    public static boolean deadLetter(Commit commit, Job job) {
        MessageProfile profile =
                commit.queue(job.spec().queue()).settings().options().profile();
        DeadLetter rule = profile == null ? null : profile.deadLetter();
        if (rule == null || !MessageJobs.isMessage(job) || job.spent() < rule.attempts() || job.batch() != null) {
            return false;
        }
        QueueState target = commit.queue(rule.queue());
        if (!takes(target, job)) {
            return false;
        }
        // Under an order a message may have waited long for those before it, so its life begins again.
        boolean afresh = target.settings().options().isFifo();
        Duration lifetime =
                MessageProfile.lifetimeOf(target.settings().options().profile());
        JobOptions options = job.spec()
                .options()
                .withLabel(DeadLetter.ORIGIN, job.spec().queue())
                .withExpiry((afresh ? commit.now() : job.createdAt()).plus(lifetime));
        JobSpec there = job.spec().in(target.name()).with(options);
        commit.moves.transfer(job, job.transferred(there, afresh ? commit.now() : job.runAt()));
        return true;
    }

    private static boolean takes(QueueState target, Job job) {
        QueueSettings settings = target.settings();
        if (!target.exists() || settings.options().damage() != null) {
            return false;
        }
        KeyState key = target.key(job.spec().keyOrNone());
        return settings.room(target.counts()) > 0
                && key.counts().active() < requireNonNullElse(key.rules().capacity(), Integer.MAX_VALUE);
    }
}
