package dev.sluice.store;

import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.id;
import static dev.sluice.job.Samples.in;
import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.Job;
import dev.sluice.job.Owner;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.State;
import dev.sluice.testkit.Postgres;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two stores on one PostgreSQL database, as two replicas have them. */
class ReplicasTest {
    private static final Job THEIRS = in(State.QUEUED, 1).claimed(new Owner("other", null), 1, START);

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
        Instant now = there.store().write(Locks.ALL, transaction -> {
            StoreContract.save(transaction, 1, THEIRS);
            return transaction.now();
        });
        Replicas replicas = there.store().replicas().orElseThrow();

        replicas.renew("other", Duration.ofHours(1));
        assertThat(abandonedAt(now.plus(Duration.ofHours(1)))).isEmpty();
        assertThat(abandonedAt(now.plus(Duration.ofHours(2)))).containsExactly(THEIRS);

        replicas.renew("other", Duration.ofHours(3));
        assertThat(abandonedAt(now.plus(Duration.ofHours(2)))).isEmpty();
    }

    @Test
    void leaseIsRenewedWhileAWriteIsOpen() {
        List<Job> abandoned = here.store().write(Locks.ALL, transaction -> {
            StoreContract.save(transaction, 1, THEIRS);
            Replicas replicas = here.store().replicas().orElseThrow();
            assertThat(CompletableFuture.runAsync(() -> replicas.renew("other", Duration.ofHours(1))))
                    .succeedsWithin(PATIENCE);
            return transaction.jobs().abandoned(REPLICA.name(), transaction.now(), 9);
        });

        assertThat(abandoned).isEmpty();
    }

    @Test
    void writersOfOneQueueTakeTurns() {
        var elsewhere = new FutureTask<>(() -> countUp(there.store()));
        new Thread(elsewhere).start();

        List<Long> numbers = new ArrayList<>(countUp(here.store()));
        numbers.addAll(unchecked(elsewhere::get));

        assertThat(here.store()
                        .read(tables -> tables.queues().get("q"))
                        .orElseThrow()
                        .nextStartNanos())
                .isEqualTo(200);
        assertThat(numbers).hasSize(200).doesNotHaveDuplicates();
    }

    @Test
    void writersOfDifferentQueuesGoSideBySideAndConflictOnlyOverAnIdempotencyKey() {
        var used =
                List.of(new Table.Change<>("key", null, new IdempotencyRecord("key", "same", id(1), List.of(), null)));

        assertThatThrownBy(() -> here.store().write(new Locks(Set.of("a")), first -> {
                    assertThat(first.idempotency().get("key")).isEmpty();
                    boolean holdsBoth = there.store().write(new Locks(Set.of("b")), second -> {
                        second.idempotency().write(used);
                        return second.holds("a");
                    });
                    assertThat(holdsBoth).isFalse();
                    first.idempotency().write(used);
                    return true;
                }))
                .isInstanceOf(ConflictException.class);
    }

    @Test
    void announcementReachesTheOtherReplica() {
        var news = new News(
                Set.of("a", "b.c"),
                Set.of(new QueueType("a", "resize")),
                Set.of(new StoredKey.Id("a", "host:80/é +")),
                Set.of("host:7/é +"),
                false);
        List<News> heard = new CopyOnWriteArrayList<>();
        there.store().replicas().orElseThrow().listen(heard::add, () -> {});
        // Only the poll says anything so far, and it begins once the replica listens.
        eventually().until(() -> !heard.isEmpty());

        here.store().write(Locks.ALL, transaction -> {
            transaction.announce(news);
            return true;
        });

        eventually().untilAsserted(() -> assertThat(heard).contains(news));
    }

    private List<Job> abandonedAt(Instant time) {
        return here.store().read(tables -> tables.jobs().abandoned(REPLICA.name(), time, 9));
    }

    /** Reads, adds one and writes, a hundred times, and gives the sequence numbers that it drew. */
    private static List<Long> countUp(JobStore store) {
        return Stream.generate(() -> writeUntilItHolds(store, transaction -> {
                    long count = transaction
                            .queues()
                            .get("q")
                            .map(StoredQueue::nextStartNanos)
                            .orElse(0L);
                    StoreContract.put(
                            transaction.queues(),
                            "q",
                            new StoredQueue(1, "q", null, QueueOptions.NONE, false, count + 1));
                    return transaction.nextSeq();
                }))
                .limit(100)
                .toList();
    }

    private static <T> T writeUntilItHolds(JobStore store, Function<Transaction, T> work) {
        try {
            return store.write(new Locks(Set.of("q")), work);
        } catch (ConflictException outdated) {
            return store.write(new Locks(Set.of("q")), work);
        }
    }
}
