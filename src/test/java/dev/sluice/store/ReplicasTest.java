package dev.sluice.store;

import static dev.sluice.blackbox.harness.Host.unchecked;
import static dev.sluice.blackbox.harness.Waits.PATIENCE;
import static dev.sluice.blackbox.harness.Waits.eventually;
import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.in;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Postgres;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two stores on one PostgreSQL database, as two replicas have them. */
class ReplicasTest {
    private OpenStore here;
    private OpenStore there;

    @BeforeEach
    void open() {
        String url = Postgres.newDatabase();
        here = OpenStore.postgres(url);
        there = OpenStore.postgres(url);
    }

    @AfterEach
    void close() {
        Stream.of(here, there).filter(Objects::nonNull).forEach(OpenStore::close);
    }

    @Test
    void claimIsAbandonedOnlyOnceItsLeaseHasRunOut() {
        Job theirs = in(State.QUEUED, 1).claimed("other", START);
        Instant now = there.store().write(transaction -> {
            transaction.jobs().insert(List.of(theirs));
            return transaction.now();
        });
        Replicas replicas = there.store().replicas().orElseThrow();

        replicas.renew("other", Duration.ofHours(1));
        assertThat(abandonedAt(now.plus(Duration.ofHours(1)))).isEmpty();
        assertThat(abandonedAt(now.plus(Duration.ofHours(2)))).containsExactly(theirs);

        replicas.renew("other", Duration.ofHours(3));
        assertThat(abandonedAt(now.plus(Duration.ofHours(2)))).isEmpty();
    }

    @Test
    void leaseIsRenewedWhileAWriteIsOpen() {
        List<Job> abandoned = here.store().write(transaction -> {
            transaction.jobs().insert(List.of(in(State.QUEUED, 1).claimed("other", START)));
            Replicas replicas = here.store().replicas().orElseThrow();
            assertThat(CompletableFuture.runAsync(() -> replicas.renew("other", Duration.ofHours(1))))
                    .succeedsWithin(PATIENCE);
            return transaction.jobs().abandoned(REPLICA, transaction.now());
        });

        assertThat(abandoned).isEmpty();
    }

    @Test
    void writersOfDifferentReplicasTakeTurns() {
        var elsewhere = new FutureTask<>(() -> countUp(there.store()));
        new Thread(elsewhere).start();
        List<Long> numbers = new ArrayList<>(countUp(here.store()));
        numbers.addAll(unchecked(elsewhere::get));

        List<StoredQueue> queues = here.store().read(tables -> tables.queues().all());
        assertThat(queues).extracting(StoredQueue::nextStartNanos).containsExactly(200L);
        assertThat(numbers).hasSize(200).doesNotHaveDuplicates();
    }

    @Test
    void announcementReachesTheOtherReplica() {
        List<News> heard = new CopyOnWriteArrayList<>();
        there.store().replicas().orElseThrow().listen(heard::add);
        // Only the poll says this, and it begins once the replica listens.
        eventually().until(() -> heard.contains(News.REVOKED));

        here.store().write(transaction -> {
            transaction.announce(News.CHANGED);
            return true;
        });

        eventually().untilAsserted(() -> assertThat(heard).contains(News.CHANGED));
    }

    private List<Job> abandonedAt(Instant time) {
        return here.store().read(tables -> tables.jobs().abandoned(REPLICA, time));
    }

    /** Reads, adds one and writes, a hundred times, and gives the sequence numbers that it drew. */
    private static List<Long> countUp(JobStore store) {
        return Stream.generate(() -> store.write(transaction -> {
                    long count = transaction.queues().all().stream()
                            .mapToLong(StoredQueue::nextStartNanos)
                            .sum();
                    transaction.queues().save(new StoredQueue(1, "counter", null, false, count + 1));
                    return transaction.nextSeq();
                }))
                .limit(100)
                .toList();
    }
}
