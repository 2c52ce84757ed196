package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.QueueState;
import dev.sluice.engine.state.Rewinding;
import dev.sluice.job.JobSpec;
import dev.sluice.store.StoredKey;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** After a setback of the clock: rewinds a queue, and some of its keys that sort after this one. Gives the step that follows. */
public record RewindQueue(String name, String after) implements Command<Optional<RewindQueue>> {
    private static final int AT_ONCE = 500;

    public RewindQueue(String name) {
        this(name, JobSpec.KEYLESS);
    }

    @Override
    public Collection<String> locks() {
        return List.of(name);
    }

    @Override
    public Optional<RewindQueue> apply(Commit commit) {
        QueueState queue = commit.queue(name);
        Rewinding.queue(commit, queue);
        Rewinding.key(commit, queue.key(JobSpec.KEYLESS));
        int most = commit.atOnce(AT_ONCE);
        List<StoredKey> keys = commit.stored().keys().list(name, after, most);
        commit.revisit(keys);
        keys.forEach(key -> Rewinding.key(commit, queue.key(key.id().key())));
        return keys.size() < most
                ? Optional.empty()
                : Optional.of(new RewindQueue(name, keys.get(most - 1).id().key()));
    }
}
