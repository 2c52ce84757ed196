package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Counts;
import dev.sluice.job.Lane;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueLimits.WhenFull;
import dev.sluice.job.State;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueTableTest extends StoreContract {
    @Test
    void queueComesBackAsItWasLastSaved() {
        var all = new QueueLimits(Integer.MAX_VALUE, WhenFull.REJECT, Duration.ofHours(1), 2, 3, 4, 0.1);
        var fewest = new QueueLimits(1, WhenFull.WAIT, Duration.ZERO, 5, 6, null, null);

        for (StoredQueue queue : List.of(
                new StoredQueue(1, "q", null, true, 0),
                new StoredQueue(1, "q", all, false, 1_900_000_000_123_456_789L),
                new StoredQueue(1, "q", fewest, true, 0))) {
            write(transaction -> transaction.queues().save(queue));
            assertThat(all()).containsExactly(queue);
        }
    }

    @Test
    void deleteRemovesThatQueueAlone() {
        var kept = new StoredQueue(2, "Q", null, false, 0);
        write(transaction -> {
            transaction.queues().save(new StoredQueue(1, "q", null, false, 0));
            transaction.queues().save(kept);
        });

        write(transaction -> transaction.queues().delete("q"));

        assertThat(all()).containsExactly(kept);
    }

    @Test
    void countsAreReplacedAndThoseOfNoJobsRemoved() {
        var replaced = new Kind("q", "http", Lane.WAITING);
        var removed = new Kind("q", "http", Lane.DEDICATED);
        var untouched = new Kind("q", "fetch", Lane.WAITING);
        var one = Counts.NONE.plus(State.CANCELLED, 1);
        var many = new Counts(1, 2, 3, 5_000_000_000L, 5, 6);
        write(transaction -> transaction.queues().saveCounts(Map.of(replaced, one, removed, one, untouched, one)));

        write(transaction -> transaction.queues().saveCounts(Map.of(replaced, many, removed, Counts.NONE)));

        Map<Kind, Counts> counts = read(tables -> tables.queues().counts());
        assertThat(counts).isEqualTo(Map.of(replaced, many, untouched, one));
    }

    @Test
    void loadsAreKeptByQueueAndKeyAndThoseOfNoJobsRemoved() {
        var one = new KeyLoad(1, 0);
        write(transaction -> {
            transaction.queues().saveLoads("q", Map.of(AWKWARD, one, "7", one, "idle", one, "unasked", one));
            transaction.queues().saveLoads("other", Map.of("idle", one));
        });

        write(transaction ->
                transaction.queues().saveLoads("q", Map.of(AWKWARD, new KeyLoad(5, 2), "idle", KeyLoad.NONE)));

        assertThat(loads("q", AWKWARD, "7", "idle", "unknown")).isEqualTo(Map.of(AWKWARD, new KeyLoad(5, 2), "7", one));
        assertThat(loads("other", AWKWARD, "idle")).isEqualTo(Map.of("idle", one));
    }

    private List<StoredQueue> all() {
        return read(tables -> tables.queues().all());
    }

    private Map<String, KeyLoad> loads(String queue, String... keys) {
        return read(tables -> tables.queues().loads(queue, List.of(keys)));
    }
}
