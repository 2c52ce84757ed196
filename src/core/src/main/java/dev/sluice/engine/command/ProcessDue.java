package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.MessageRules;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Errors;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.Outcome;
import dev.sluice.job.State;
import dev.sluice.store.Asked;
import dev.sluice.store.Backlog;
import dev.sluice.store.StoredKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/**
 * Does what the passing of time calls for: jobs fall due, expire or lose their lease, and keys are free to start again.
 *
 * @param upFor how long this replica has been able to take heartbeats
 */
public record ProcessDue(Supplier<Duration> upFor) implements Command<Integer> {
    private static final int AT_ONCE = 1000;

    @Override
    public Integer apply(Commit commit) {
        Backlog backlog = commit.stored().backlog();
        Asked<List<Job>> dueJobs = backlog.dueJobs(commit.now(), commit.atOnce(AT_ONCE));
        Asked<List<StoredKey>> dueKeys = backlog.dueKeys(commit.now(), commit.atOnce(AT_ONCE));
        List<Job> jobs = commit.adopt(dueJobs.await());
        jobs.forEach(job -> {
            if (job.state() == State.RUNNING) {
                commit.prefetchEnd(job);
            } else {
                commit.prefetchMove(job);
            }
        });
        commit.revisit(dueKeys.await());
        jobs.forEach(job -> wake(
                commit,
                MessageRules.applyLifetimeIfExpired(commit, commit.job(job.id()).orElseThrow())));
        commit.effects.lookAhead();
        return jobs.size();
    }

    private void wake(Commit commit, Job job) {
        Instant now = commit.now();
        Instant wakeAt = job.wakeAt();
        String damage = job.spec().options().damage();
        if (job.state().isFinal() || (damage == null && (wakeAt == null || wakeAt.isAfter(now)))) {
            return;
        }
        if (job.state() == State.RUNNING) {
            endLease(commit, job);
        } else if (damage != null) {
            commit.moves.change(job, job.unrunnable(damage, now));
        } else if (job.state() == State.SUSPENDED) {
            commit.moves.change(job, commit.suspensions.due(job));
        } else {
            commit.moves.change(job, job.hasExpired(now) ? job.expired(now) : job.due());
        }
    }

    private void endLease(Commit commit, Job job) {
        Lease lease = job.lease();
        Duration up = upFor.get();
        Outcome outcome = new Outcome.Lost();
        if (lease != null && !lease.deadline().isAfter(commit.now())) {
            outcome = Outcome.Failed.retryable(
                    job.isDeferred()
                            ? Errors.timedOut(lease.length()) + ": its claim was not settled"
                            : Errors.timedOut(job.spec().timeout()));
        } else if (lease != null && up.compareTo(lease.length()) < 0) {
            // The worker may have called while nobody could answer, so it has one lease from when Sluice came back.
            commit.moves.change(job, job.leased(lease.renewed(commit.now().minus(up))));
            return;
        }
        commit.effects.revoke();
        if (lease != null && lease.ahead()) {
            outcome = new Outcome.Released(
                    "its worker had claimed it ahead, and never said that it had started", Duration.ZERO);
        }
        commit.moves.end(job, outcome, ClaimStatus.LOST);
    }
}
