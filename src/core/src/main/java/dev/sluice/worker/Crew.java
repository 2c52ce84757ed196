package dev.sluice.worker;

import dev.sluice.job.QueueScope;
import dev.sluice.store.StoredWorker;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The workers that serve a type in a queue.
 *
 * @param running the jobs that they hold, of any type
 * @param lastSeenAt the latest call of any of them
 */
public record Crew(int workers, long running, Instant lastSeenAt) {

    /** Finds crews within one read. It reads the workers once, and only if it is asked. */
    static final class Roster {
        private final Tables tables;
        private Map<String, Long> running = Map.of();
        private @Nullable List<Map.Entry<String, StoredWorker>> serving;

        Roster(Tables tables) {
            this.tables = tables;
        }

        Optional<Crew> of(String type, String queue) {
            if (serving == null) {
                running = Workers.running(tables, QueueScope.ALL);
                serving = Workers.present(tables, running, Workers.SERVES_FOR);
            }
            return serving.stream()
                    .filter(worker -> worker.getValue().types().contains(type)
                            && worker.getValue().queues().allows(queue))
                    .map(worker -> new Crew(
                            1,
                            running.getOrDefault(worker.getKey(), 0L),
                            worker.getValue().lastSeenAt()))
                    .reduce(Crew::and);
        }
    }

    /** A dead worker holds its jobs too, until their leases run out. */
    boolean isBusy(Instant now) {
        return running > 0 && lastSeenAt.plus(Workers.SERVES_FOR).isAfter(now);
    }

    private Crew and(Crew other) {
        return new Crew(
                workers + other.workers,
                running + other.running,
                lastSeenAt.isAfter(other.lastSeenAt) ? lastSeenAt : other.lastSeenAt);
    }
}
