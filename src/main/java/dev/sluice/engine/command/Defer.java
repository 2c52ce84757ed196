package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.Outcome;
import dev.sluice.job.RawJson;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Leaves a job running after its handler has answered, until someone outside settles its claim or the time is up. */
public record Defer(Job claimed, Duration within, @Nullable RawJson result) implements Command<Boolean> {

    @Override
    public Collection<String> locks() {
        return List.of(claimed.spec().queue());
    }

    @Override
    public void expect(Commit commit) {
        commit.expectJob(claimed.id());
    }

    @Override
    public Boolean apply(Commit commit) {
        Optional<Job> held = commit.held(claimed.token());
        held.ifPresent(job -> {
            commit.moves().keepResult(job, result);
            commit.moves().change(job, job.leased(Lease.starting(commit.now(), within, within)));
        });
        return held.isPresent();
    }

    @Override
    public long bytes() {
        return result == null ? 0 : result.bytes().length;
    }

    @Override
    public Optional<Command<Boolean>> instead(Throwable fault) {
        return Optional.of(new Finish(claimed, Outcome.Failed.unstorable(fault), null));
    }
}
