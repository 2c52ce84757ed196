package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.Progress;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes the outcome of an attempt that ran in this process, or gives back a claim that never reached its claimant. It
 * changes nothing unless the job is still running under that claim, so it is safe to repeat.
 *
 * @param claimed the job as its claim left it
 */
public record Finish(Job claimed, Outcome outcome, @Nullable Progress progress) implements Command<Boolean> {

    public static Finish handBack(Job claimed, String reason) {
        return new Finish(claimed, new Outcome.HandedBack(reason), null);
    }

    @Override
    public Collection<String> locks() {
        return List.of(claimed.spec().queue());
    }

    @Override
    public void expect(Commit commit) {
        commit.expectJob(claimed.id());
        commit.expectEnd(claimed);
    }

    @Override
    public Boolean apply(Commit commit) {
        Optional<Job> held = commit.held(claimed.token());
        held.ifPresent(job -> commit.moves().end(job.progressed(progress), outcome, ClaimStatus.LOST));
        return held.isPresent();
    }

    @Override
    public long bytes() {
        return outcome.bytes();
    }

    @Override
    public Optional<Command<Boolean>> instead(Throwable fault) {
        return Optional.of(new Finish(claimed, Outcome.Failed.unstorable(fault), null));
    }
}
