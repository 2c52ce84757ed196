package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Intake;
import dev.sluice.engine.state.Spawn;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.LogLine;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.Progress;
import dev.sluice.job.State;
import dev.sluice.job.StepEntry;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes the outcome of an attempt, with the jobs that it spawns, whoever ran it. It counts only while the job is running
 * under that claim, so it is safe to repeat.
 *
 * @param own the job as its claim left it, if this process settles a claim of its own; null if the claim comes back from
 *     outside. Anyone who later presents a claim that was settled here is told that it is lost
 */
public record Settle(
        Claim claim,
        Outcome outcome,
        @Nullable Progress progress,
        List<NewJob> spawn,
        List<LogLine> log,
        @Nullable Job own)
        implements Command<ClaimState> {
    /** For a claim that comes back from outside. */
    public Settle(Claim claim, Outcome outcome, @Nullable Progress progress, List<NewJob> spawn) {
        this(claim, outcome, progress, spawn, List.of(), null);
    }

    public static Settle of(Job own, Outcome outcome) {
        return new Settle(own.claim(), outcome, null, List.of(), List.of(), own);
    }

    /** Gives back a job that never reached its claimant. */
    public static Settle release(Job own, String reason) {
        return of(own, new Outcome.Released(reason, Duration.ZERO));
    }

    @Override
    public Collection<String> locks() {
        if (spawn.isEmpty()) {
            return List.of(claim.queue());
        }
        Set<String> queues = new HashSet<>(Intake.queuesOf(spawn));
        queues.add(claim.queue());
        return queues;
    }

    @Override
    public void prefetch(Commit commit) {
        if (own == null) {
            commit.prefetchEnding(claim.job());
        } else {
            // What the job's end touches is known without its row, which saves a round trip.
            commit.prefetchJob(claim.job());
            commit.prefetchEnd(own);
        }
        commit.intake.prefetch(spawn);
        if (outcome instanceof Outcome.Suspended suspended) {
            suspended.on().forEach(name -> commit.rows.steps.prefetch(new StepEntry.Id(Ids.seq(claim.job()), name)));
        }
    }

    @Override
    public ClaimState apply(Commit commit) {
        commit.logs.append(claim, log);
        commit.job(claim.job()).ifPresent(job -> {
            if (job.isHeld(claim)) {
                take(commit, job);
            } else if (isLastWordOfCancelled(job)) {
                commit.moves.keepResult(job, outcome.result());
            }
        });
        return ClaimState.of(claim, commit);
    }

    @Override
    public long bytes() {
        return outcome.bytes() + LogLine.bytes(log) + (spawn.isEmpty() ? 0 : NewJob.bytes(spawn));
    }

    @Override
    public Optional<Command<ClaimState>> instead(Throwable fault) {
        return Optional.of(new Settle(claim, Outcome.Failed.unstorable(fault), null, List.of(), List.of(), own));
    }

    private void take(Commit commit, Job job) {
        if (outcome instanceof Outcome.Deferred later) {
            commit.moves.keepResult(job, later.result());
            commit.moves.change(job, job.leased(Lease.starting(commit.now(), later.within(), later.within())));
            return;
        }
        Outcome taken = spawn.isEmpty() ? outcome : Spawn.store(commit, job, outcome, spawn);
        if (taken instanceof Outcome.Returned
                && (job.lease() == null || !job.lease().ahead())) {
            taken = new Outcome.Released("its worker returned it", Duration.ZERO);
        }
        if (own == null && job.lease() == null) {
            // Someone outside has settled before the handler could defer to them, so that is still at work on the job.
            commit.effects.revoke();
        }
        Job ending = taken instanceof Outcome.Suspended suspended
                ? job.with(job.steps().awaiting(commit.suspensions.of(job, suspended.on())))
                : job;
        commit.moves.end(ending.progressed(progress), taken, own == null ? ClaimStatus.SETTLED : ClaimStatus.LOST);
    }

    private boolean isLastWordOfCancelled(Job job) {
        return outcome instanceof Outcome.Released
                && outcome.result() != null
                && job.state() == State.CANCELLED
                && job.claim().equals(claim);
    }
}
