package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Job;
import dev.sluice.job.RawJson;
import dev.sluice.job.State;
import dev.sluice.job.Token;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Keeps what a cancelled attempt had got, unless the job has gone on since. */
public record KeepResult(Token token, RawJson result) implements Command<Boolean> {

    @Override
    public Collection<String> locks() {
        return List.of(token.queue());
    }

    @Override
    public Boolean apply(Commit commit) {
        Optional<Job> cancelled = commit.job(token.job())
                .filter(job -> job.state() == State.CANCELLED && job.token().equals(token));
        cancelled.ifPresent(job -> commit.moves().keepResult(job, result));
        return cancelled.isPresent();
    }

    @Override
    public long bytes() {
        return result.bytes().length;
    }
}
