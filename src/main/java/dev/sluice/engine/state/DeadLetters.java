package dev.sluice.engine.state;

import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.QueueProfile;
import dev.sluice.job.QueueProfile.DeadLetter;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A queue's dead-letter rule. It is applied as a job is about to start, so a changed rule holds for the jobs that are
 * stored already, and an outcome that comes late still counts until then.
 */
public final class DeadLetters {
    private DeadLetters() {}

    /**
     * Moves a queued job that has used its attempts, and says whether it did. While the other queue is full or missing
     * the job stays and is tried again, so that neither it nor the bound is lost.
     */
    public static boolean divert(Commit commit, Job job) {
        QueueProfile profile =
                commit.queue(job.spec().queue()).settings().options().profile();
        DeadLetter rule = profile == null ? null : profile.deadLetter();
        if (rule == null || job.spent() < rule.attempts() || job.batch() != null) {
            return false;
        }
        QueueState target = commit.queue(rule.queue());
        if (!target.exists()
                || target.counts().unfinished() >= target.settings().limits().capacity()) {
            return false;
        }
        JobOptions options = job.spec()
                .options()
                .withLabel(DeadLetter.ORIGIN, job.spec().queue())
                .withExpiry(expiry(job, target.settings().options().profile(), commit.now()));
        commit.moves()
                .transfer(job, job.transferred(job.spec().in(target.name()).with(options)));
        return true;
    }

    /** Under an order a job may have waited long for those before it, so its life begins again. */
    private static @Nullable Instant expiry(Job job, @Nullable QueueProfile target, Instant now) {
        return target == null || target.lifetime() == null
                ? job.spec().options().expiresAt()
                : (target.ordered() ? now : job.createdAt()).plus(target.lifetime());
    }
}
