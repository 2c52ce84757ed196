package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.QueueState;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.store.Locks;
import dev.sluice.store.QueueTable;
import dev.sluice.store.StoredQueue;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes a queue's settings, from what they are in this very commit.
 *
 * @param creates whether a queue that does not exist is made
 */
public record EditQueue(String name, boolean creates, UnaryOperator<QueueSettings> edit)
        implements Command<QueueSettings> {

    @Override
    public Collection<String> locks() {
        return List.of(name, Locks.QUEUES);
    }

    @Override
    public QueueSettings apply(Commit commit) {
        QueueState queue = commit.queue(name);
        boolean isNew = creates && !queue.exists();
        StoredQueue old = isNew ? create(commit) : queue.require(Refusal.Reason.NOT_FOUND);
        QueueSettings before = queue.settings();
        QueueSettings after = edit.apply(before);
        // A start that was put off under another rate would hold up the new one.
        long nextStart = Objects.equals(after.limits().rate(), before.limits().rate()) ? old.nextStartNanos() : 0;
        queue.save(new StoredQueue(old.seq(), name, after.limits(), after.options(), after.paused(), nextStart));
        if (!isNew && !rulesOfKeys(before).equals(rulesOfKeys(after))) {
            queue.wakeKeys();
        }
        return after;
    }

    private StoredQueue create(Commit commit) {
        QueueTable queues = commit.flushed().queues();
        if (queues.size() + (queues.get(StoredQueue.DEFAULT.name()).isEmpty() ? 1 : 0) >= Limits.QUEUES) {
            throw Refusal.tooLarge("there may be " + Limits.QUEUES + " queues; give jobs a key to keep tenants apart");
        }
        return new StoredQueue(commit.nextSeq(), name, null, QueueOptions.NONE, false, 0);
    }

    private static List<@Nullable Object> rulesOfKeys(QueueSettings queue) {
        QueueOptions options = queue.options();
        return Arrays.asList(
                queue.limits().keyConcurrency(),
                options.order(),
                options.keyRate(),
                options.breaker(),
                options.damage());
    }
}
