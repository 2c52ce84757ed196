package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Rows;
import dev.sluice.job.QueueScope;
import dev.sluice.store.Locks;
import dev.sluice.store.StoredWorker;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Notes the workers that a replica has seen, and forgets those that nobody has for long. */
public record RecordWorkers(Map<String, Sighting> seen, Collection<String> gone) implements Command<Integer> {

    /**
     * What a worker was seen to ask for.
     *
     * @param types empty if it asked for no jobs, as in a heartbeat
     */
    public record Sighting(List<String> types, QueueScope queues) {
        public static final Sighting BUSY = new Sighting(List.of(), QueueScope.ALL);

        /** A worker may ask for different things in different polls. */
        public Sighting and(Sighting other) {
            if (types.isEmpty() || equals(other)) {
                return other;
            }
            return new Sighting(
                    Stream.concat(types.stream(), other.types.stream())
                            .distinct()
                            .toList(),
                    queues.equals(other.queues) ? queues : QueueScope.ALL);
        }
    }

    @Override
    public Collection<String> locks() {
        return List.of(Locks.WORKERS);
    }

    @Override
    public void prefetch(Commit commit) {
        seen.keySet().forEach(commit.rows.workers::prefetch);
    }

    @Override
    public Integer apply(Commit commit) {
        Rows<String, StoredWorker> workers = commit.rows.workers;
        seen.forEach((name, sighting) -> {
            StoredWorker old = workers.get(name);
            Sighting asked =
                    old != null && sighting.types().isEmpty() ? new Sighting(old.types(), old.queues()) : sighting;
            workers.put(
                    name,
                    new StoredWorker(
                            old == null ? commit.nextSeq() : old.seq(), asked.types(), asked.queues(), commit.now()));
        });
        gone.stream().filter(name -> !seen.containsKey(name)).forEach(name -> workers.put(name, null));
        return seen.size();
    }
}
