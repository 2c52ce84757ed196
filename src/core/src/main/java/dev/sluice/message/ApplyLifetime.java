package dev.sluice.message;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.MessageRules;
import dev.sluice.job.NewJob;
import java.util.Collection;
import java.util.List;

/** Gives messages their queue's lifetime, and says how many of the first it came to: fewer than all if they are large. */
public record ApplyLifetime(String queue, List<Long> messages) implements Command<Integer> {

    @Override
    public Collection<String> locks() {
        return List.of(queue);
    }

    @Override
    public void prefetch(Commit commit) {
        taken(commit).forEach(commit::prefetchJob);
    }

    @Override
    public Integer apply(Commit commit) {
        List<Long> taken = taken(commit);
        taken.forEach(seq -> commit.job(seq).ifPresent(job -> MessageRules.applyLifetime(commit, job)));
        return taken.size();
    }

    @Override
    public long bytes() {
        return (long) messages.size() * NewJob.OVERHEAD_BYTES;
    }

    private List<Long> taken(Commit commit) {
        return messages.subList(0, commit.atOnce(messages.size()));
    }
}
