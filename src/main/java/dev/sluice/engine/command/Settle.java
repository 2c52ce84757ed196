package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Intake;
import dev.sluice.engine.state.Spawn;
import dev.sluice.job.ClaimStatus;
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
            Outcome taken = spawn.isEmpty() ? outcome : Spawn.store(commit, job, outcome, spawn);
            if (job.lease() == null) {
                // A target has settled before its 202 was read, so a lane is still at work on the job.
                commit.aftermath().revoke();
            }
            commit.moves().end(job.progressed(progress), taken, ClaimStatus.SETTLED);
        });
        return Standing.of(token, commit);
    }

    @Override
    public long bytes() {
        return outcome.bytes() + (spawn.isEmpty() ? 0 : NewJob.bytes(spawn));
    }

    @Override
    public Optional<Command<Standing>> instead(Throwable fault) {
        return Optional.of(new Settle(token, Outcome.Failed.unstorable(fault), null, List.of()));
    }
}
