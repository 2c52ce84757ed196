package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.QueueState;
import dev.sluice.job.Refusal;
import java.util.Collection;
import java.util.List;

/** Pauses a queue, or resumes it. A paused queue accepts jobs and starts none. */
public record PauseQueue(String name, boolean paused) implements Command<Boolean> {

    @Override
    public Collection<String> locks() {
        return List.of(name);
    }

    @Override
    public Boolean apply(Commit commit) {
        QueueState queue = commit.queue(name);
        queue.save(queue.require(Refusal.Reason.NOT_FOUND).withPaused(paused));
        return paused;
    }
}
