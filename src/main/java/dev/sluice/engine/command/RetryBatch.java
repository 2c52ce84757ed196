package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Batch;
import java.util.Collection;

/** Reopens failed members of a batch in one commit, so that it does not finish again in between. */
public record RetryBatch(String id, ChangeMany members) implements Command<Batch> {

    @Override
    public Collection<String> locks() {
        return members.locks();
    }

    @Override
    public void expect(Commit commit) {
        members.expect(commit);
    }

    @Override
    public Batch apply(Commit commit) {
        members.apply(commit);
        return commit.batch(id).orElseThrow(() -> Unknown.batch(id));
    }

    @Override
    public long bytes() {
        return members.bytes();
    }

    @Override
    public boolean takesRoom() {
        return true;
    }
}
