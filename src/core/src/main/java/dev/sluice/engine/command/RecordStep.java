package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Ids;
import dev.sluice.job.StepCall;
import dev.sluice.job.StepEntry;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one durable call of a running job. It counts only under the job's claim, and is safe to repeat. */
public record RecordStep(Claim claim, String name, StepCall call) implements Command<RecordStep.Recorded> {

    /** How the claim stands, and the entry if that is held. */
    public record Recorded(ClaimStatus claim, @Nullable StepEntry entry) {}

    @Override
    public Collection<String> locks() {
        return call instanceof StepCall.Start start
                ? List.of(claim.queue(), start.child().spec().queue())
                : List.of(claim.queue());
    }

    @Override
    public void prefetch(Commit commit) {
        commit.prefetchJob(claim.job());
        commit.rows.steps.prefetch(new StepEntry.Id(Ids.seq(claim.job()), name));
        if (call instanceof StepCall.Start start) {
            commit.intake.prefetch(List.of(start.child()));
        }
    }

    @Override
    public Recorded apply(Commit commit) {
        return commit.held(claim)
                .map(job -> new Recorded(ClaimStatus.HELD, commit.steps.advance(job, name, call)))
                .orElseGet(() -> new Recorded(ClaimState.of(claim, commit).status(), null));
    }

    @Override
    public long bytes() {
        return call.bytes();
    }
}
