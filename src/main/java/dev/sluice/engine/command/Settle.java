package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Demand;
import dev.sluice.engine.state.Intake;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.Progress;
import dev.sluice.job.Token;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes the outcome that the holder of a claim reports, with the jobs that it spawns. A repeat changes nothing. */
public record Settle(Token token, Outcome outcome, @Nullable Progress progress, List<NewJob> spawn)
        implements Command<Standing> {

    @Override
    public Collection<String> locks() {
        if (spawn.isEmpty()) {
            return List.of(token.queue());
        }
        Set<String> queues = new HashSet<>(Intake.queuesOf(spawn));
        queues.add(token.queue());
        return queues;
    }

    @Override
    public void expect(Commit commit) {
        commit.expectEnding(token.job());
        commit.intake().expect(spawn);
    }

    @Override
    public Standing apply(Commit commit) {
        commit.held(token).ifPresent(job -> {
            Optional<Outcome> obstacle = spawn.isEmpty() ? Optional.empty() : trySpawn(commit, job);
            if (job.lease() == null) {
                // A target has settled before its 202 was read, so a lane is still at work on the job.
                commit.aftermath().revoke();
            }
            commit.moves().end(job.progressed(progress), obstacle.orElse(outcome), ClaimStatus.SETTLED);
        });
        return Standing.of(token, commit.job(token.job()));
    }

    @Override
    public long bytes() {
        return outcome.bytes() + (spawn.isEmpty() ? 0 : NewJob.bytes(spawn));
    }

    @Override
    public Optional<Command<Standing>> instead(Throwable fault) {
        return Optional.of(new Settle(token, Outcome.Failed.unstorable(fault), null, List.of()));
    }

    /** Stores the spawn, or gives the failure that says why it could not. */
    private Optional<Outcome> trySpawn(Commit commit, Job parent) {
        Demand demand = commit.intake().check(spawn, "spawn");
        long edges = (long) spawn.size() * parent.spec().options().next().size();
        if (parent.batch() != null && commit.batch(parent.batch()).orElseThrow().edges() + edges > Limits.EDGES) {
            return Optional.of(
                    Outcome.Failed.forGood("its spawn would give the workflow more than " + Limits.EDGES + " edges"));
        }
        Optional<String> overflow = commit.room().overflow(demand, parent);
        if (overflow.isEmpty()) {
            commit.intake().spawn(parent, spawn);
        }
        return overflow.map(Outcome.Failed::retryable);
    }
}
