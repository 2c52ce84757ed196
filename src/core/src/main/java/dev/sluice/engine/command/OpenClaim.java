package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Refusal;
import java.util.List;
import java.util.Set;

/**
 * What comes before a poll: it declares the poll's types, and refuses queues that do not exist.
 *
 * @param findWork whether to look afresh where jobs could start
 */
public record OpenClaim(List<String> types, Set<String> queues, boolean findWork) implements Command<Boolean> {

    @Override
    public void prefetch(Commit commit) {
        queues.forEach(commit::prefetchQueue);
        declare().prefetch(commit);
    }

    @Override
    public Boolean apply(Commit commit) {
        for (String queue : queues) {
            if (!commit.hasQueue(queue)) {
                throw Unknown.queue(commit.stored(), queue, Refusal.Reason.INVALID);
            }
        }
        if (findWork) {
            commit.effects.findWork();
        }
        return declare().apply(commit);
    }

    private DeclareTypes declare() {
        return new DeclareTypes(types, null);
    }
}
