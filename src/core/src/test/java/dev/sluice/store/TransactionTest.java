package dev.sluice.store;

import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.id;
import static dev.sluice.job.Samples.in;
import static dev.sluice.job.Samples.json;
import static dev.sluice.job.Samples.spec;
import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.sluice.job.Batch;
import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.Payload;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.State;
import dev.sluice.store.StoredKey.Control;
import dev.sluice.testkit.Store;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TransactionTest extends StoreContract {
    @Test
    void failedWriteLeavesEveryTableAsItWas() {
        Job changed = in(State.QUEUED, 1, spec("q", "k"), null, START);
        Job deleted = in(State.FAILED, 2);
        save(changed, deleted);
        write(transaction -> fillTheOtherTables(transaction, 1));
        List<Object> before = read(TransactionTest::everything);
        var failure = new StackOverflowError();

        assertThatThrownBy(() -> write(transaction -> {
                    save(transaction, 3, in(State.SCHEDULED, 3));
                    save(transaction, 1, changed.claimed(REPLICA, 1, START));
                    save(transaction, 2, null);
                    put(transaction.payloads(), 1L, null);
                    transaction.idempotency().deleteFor(List.of(id(1)));
                    fillTheOtherTables(transaction, 3);
                    assertThat(everything(transaction)).doesNotContainAnyElementsOf(before);
                    throw failure;
                }))
                .isSameAs(failure);

        assertThat(read(TransactionTest::everything)).isEqualTo(before);
        write(Transaction::nextSeq);
        assertThat(read(TransactionTest::everything))
                .as("after the next commit")
                .isEqualTo(before);
        assertThat(store.write(Locks.ALL, TransactionTest::everything))
                .as("as the writer has it")
                .isEqualTo(before);
    }

    @Test
    void sequenceNumbersRiseAcrossCommitsAndAreNotReusedAfterADelete() {
        List<Long> first = store.write(Locks.ALL, transaction -> List.of(transaction.nextSeq(), transaction.nextSeq()));
        save(in(State.FAILED, first.get(1)));
        write(transaction -> save(transaction, first.get(1), null));

        long later = store.write(Locks.ALL, Transaction::nextSeq);

        assertThat(first.get(0)).isPositive().isLessThan(first.get(1));
        assertThat(later).isGreaterThan(first.get(1));
    }

    @Test
    void clockIsInWholeMillisecondsAndStandsStillInATransaction() {
        Instant before = Instant.ofEpochMilli(System.currentTimeMillis());

        Instant now = store.write(Locks.ALL, transaction -> {
            Instant first = transaction.now();
            eventually().until(() -> System.currentTimeMillis() > first.toEpochMilli());
            assertThat(transaction.now()).isEqualTo(first);
            return first;
        });

        assertThat(now).isBetween(before, Instant.now()).isEqualTo(now.truncatedTo(ChronoUnit.MILLIS));
    }

    @Test
    void storeSaysWhetherItLastsAndWhetherItIsShared() {
        assertThat(store.isDurable()).isEqualTo(kind != Store.MEMORY);
        assertThat(store.replicas().isPresent()).isEqualTo(kind == Store.POSTGRES);
    }

    @Test
    void readerNeverSeesAWriteThatIsRolledBack() {
        var reading = new CompletableFuture<List<Job>>();
        var reader =
                new Thread(() -> reading.complete(read(tables -> tables.jobs().list(JobFilter.ALL, 2, 1))));

        assertThatIllegalStateException()
                .isThrownBy(() -> write(transaction -> {
                    save(transaction, 1, in(State.QUEUED, 1));
                    reader.start();
                    // A database answers while the write is open; the memory store makes the reader wait.
                    eventually()
                            .until(() ->
                                    store.isDurable() ? reading.isDone() : reader.getState() == Thread.State.BLOCKED);
                    throw new IllegalStateException();
                }));

        assertThat(reading).succeedsWithin(PATIENCE).isEqualTo(List.of());
    }

    @Test
    void readSeesOneMomentWhateverIsCommittedMeanwhile() {
        Job queued = in(State.QUEUED, 1, spec("q", "k"), null, START);
        save(queued);
        var writing = new CompletableFuture<Boolean>();
        var writer = new Thread(() -> {
            save(queued.claimed(REPLICA, 1, START));
            write(transaction -> fillTheOtherTables(transaction, 1));
            writing.complete(true);
        });

        List<Object> seen = read(tables -> {
            List<Object> before = everything(tables);
            writer.start();
            eventually().until(() -> store.isDurable() ? writing.isDone() : writer.getState() == Thread.State.BLOCKED);
            assertThat(everything(tables)).isEqualTo(before);
            return before;
        });

        assertThat(writing).succeedsWithin(PATIENCE);
        assertThat(read(TransactionTest::everything)).as("the next read").isNotEqualTo(seen);
    }

    @Test
    void readThatThrowsLeavesNoOldViewForTheNext() {
        assertThatIllegalStateException()
                .isThrownBy(() -> read(tables -> {
                    everything(tables);
                    throw new IllegalStateException();
                }));
        Job job = in(State.QUEUED, 1);

        save(job);

        assertThat(store.<List<Job>>read(tables -> tables.jobs().list(JobFilter.ALL, 2, 1)))
                .containsExactly(job);
    }

    private static void fillTheOtherTables(Transaction transaction, long seq) {
        var key = new StoredKey.Id("q", "k");
        Counts counts = Counts.NONE.plus(State.QUEUED, seq);
        put(transaction.payloads(), seq, new Payload(json("1"), null));
        put(transaction.results(), seq, json("2"));
        put(transaction.queues(), "q", new StoredQueue(1, "q", null, QueueOptions.NONE, false, seq));
        put(
                transaction.keys(),
                key,
                new StoredKey(
                        key,
                        counts,
                        List.of(new StoredKey.Line("type", 0, seq, seq, true, null)),
                        Control.NONE,
                        null,
                        0));
        put(transaction.batches(), 9L, new Batch(id(9), START, null, null, counts, List.of("q"), 0, 0, null));
        put(transaction.idempotency(), "key", new IdempotencyRecord("key", "print", id(seq), List.of(), null));
        put(
                transaction.schedules(),
                "s",
                new StoredSchedule(8, "s", "@daily", "UTC", false, at(seq), null, StoredSchedule.Tally.NONE));
        transaction.edges().add(List.of(new EdgeTable.Edge(7, seq, seq, null)));
    }

    /** Each part is labelled, so that it equals no other part. */
    private static List<Object> everything(Tables tables) {
        return List.of(
                entry("jobs", tables.jobs().list(JobFilter.ALL, Long.MAX_VALUE, 9)),
                entry("job", tables.jobs().get(1L)),
                entry("claims", tables.jobs().abandoned("next", START, 9)),
                entry(
                        "ready",
                        tables.backlog()
                                .ready(Map.of(new QueueType("q", "type"), new Backlog.Slice<>(Map.of(), 9)))
                                .await()),
                entry("next wake", tables.backlog().nextWake().await()),
                entry("payloads", tables.payloads().all().keySet()),
                entry("results", tables.results().all()),
                entry("queues", tables.queues().get("q")),
                entry("counts", tables.counts().all()),
                entry("keys", tables.keys().all()),
                entry("batches", tables.batches().all()),
                entry("receipts", tables.idempotency().all()),
                entry("schedules", tables.schedules().all()),
                entry("edges", tables.edges().of(7, 0, 9)));
    }
}
