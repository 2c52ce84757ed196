package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.QueueState;
import dev.sluice.job.Refusal;
import dev.sluice.store.Locks;
import dev.sluice.store.StoredQueue;
import java.util.Collection;
import java.util.List;

/** Deletes a queue that has no unfinished jobs, with its keys' settings. Its final jobs stay for their retention. */
public record DeleteQueue(String name) implements Command<StoredQueue> {

    @Override
    public Collection<String> locks() {
        return List.of(name, Locks.QUEUES);
    }

    @Override
    public StoredQueue apply(Commit commit) {
        QueueState queue = commit.queue(name);
        StoredQueue row = queue.require(Refusal.Reason.NOT_FOUND);
        long unfinished = queue.counts().unfinished();
        if (name.equals(StoredQueue.DEFAULT.name())) {
            throw Refusal.wrongState("the queue default always exists");
        } else if (unfinished > 0) {
            throw Refusal.wrongState(
                    "only an empty queue can be deleted; wait for or cancel its unfinished jobs: " + unfinished);
        }
        queue.delete();
        return row;
    }
}
