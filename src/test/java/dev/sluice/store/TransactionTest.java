package dev.sluice.store;

import static dev.sluice.blackbox.harness.Waits.PATIENCE;
import static dev.sluice.blackbox.harness.Waits.eventually;
import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.id;
import static dev.sluice.job.Samples.in;
import static dev.sluice.job.Samples.json;
import static dev.sluice.job.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.sluice.blackbox.harness.Store;
import dev.sluice.job.Batch;
import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.Lane;
import dev.sluice.job.Payload;
import dev.sluice.job.State;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TransactionTest extends StoreContract {
    @Test
    void failedWriteLeavesEveryTableAsItWas() {
        Job changed = in(State.QUEUED, 1, spec("q", "k"), null, START);
        Job deleted = in(State.FAILED, 2);
        insert(changed, deleted);
        write(transaction -> fillTheOtherTables(transaction, 1));
        List<Object> before = read(TransactionTest::everything);
        var failure = new StackOverflowError();

        assertThatThrownBy(() -> write(transaction -> {
                    transaction.jobs().insert(List.of(in(State.SCHEDULED, 3)));
                    transaction.jobs().update(List.of(changed.claimed(REPLICA, START)));
                    transaction.jobs().delete(List.of(deleted));
                    transaction.payloads().delete(List.of(1L));
                    transaction.receipts().deleteFor(List.of(id(1)));
                    count(transaction, -1, deleted);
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
    }

    @Test
    void sequenceNumbersRiseAcrossCommitsAndAreNotReusedAfterADelete() {
        List<Long> first = store.write(transaction -> List.of(transaction.nextSeq(), transaction.nextSeq()));
        insert(in(State.FAILED, first.get(1)));
        delete(in(State.FAILED, first.get(1)));

        long later = store.write(Transaction::nextSeq);

        assertThat(first.get(0)).isPositive().isLessThan(first.get(1));
        assertThat(later).isGreaterThan(first.get(1));
    }

    @Test
    void clockIsInWholeMillisecondsAndStandsStillInATransaction() {
        Instant before = Instant.ofEpochMilli(System.currentTimeMillis());

        Instant now = store.write(transaction -> {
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
                new Thread(() -> reading.complete(read(tables -> tables.jobs().find(List.of(id(1))))));

        assertThatIllegalStateException()
                .isThrownBy(() -> write(transaction -> {
                    transaction.jobs().insert(List.of(in(State.QUEUED, 1)));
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
        insert(queued);
        var writing = new CompletableFuture<Boolean>();
        var writer = new Thread(() -> {
            update(queued, queued.claimed(REPLICA, START));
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

        insert(job);

        assertThat(store.<List<Job>>read(tables -> tables.jobs().find(List.of(id(1)))))
                .containsExactly(job);
    }

    private static void fillTheOtherTables(Transaction transaction, int job) {
        long seq = job;
        transaction.payloads().insert(Map.of(seq, new Payload(json("1"), null)));
        transaction.payloads().saveResults(Map.of(seq, Optional.of(json("2"))));
        transaction.queues().save(new StoredQueue(1, "q", null, false, seq));
        transaction.queues().saveLoads("q", Map.of("k", new KeyLoad(job, 0)));
        transaction.batches().save(List.of(new Batch(id(9), START, null, null, Counts.NONE.plus(State.QUEUED, seq))));
        transaction.receipts().insert(new Receipt("key", "print", id(seq)));
        transaction.schedules().save(new StoredSchedule(8, "s", "@daily", "UTC", false, at(seq), null), new byte[job]);
    }

    /** Each part is labelled, so that it equals no other part. */
    private static List<Object> everything(Tables tables) {
        return List.of(
                entry("jobs", tables.jobs().list(JobFilter.ALL, Long.MAX_VALUE, 9)),
                entry("history", tables.jobs().finishedBefore(State.FAILED, at(1), 9)),
                entry("claims", tables.jobs().heldBy(REPLICA)),
                entry("turns", tables.backlog().turns("q", Lane.WAITING, "", 9)),
                entry("next due", tables.backlog().nextDue()),
                entry("payloads", tables.payloads().find(List.of(1L, 3L)).keySet()),
                entry(
                        "results",
                        List.of(tables.payloads().result(1), tables.payloads().result(3))),
                entry("queues", tables.queues().all()),
                entry("counts", tables.queues().counts()),
                entry("loads", tables.queues().loads("q", List.of("k"))),
                entry("batches", tables.batches().list(Long.MAX_VALUE, 9)),
                entry("receipt", tables.receipts().find("key")),
                entry("schedule", tables.schedules().find("s")),
                entry("work", tables.schedules().work("s").map(work -> work.length)));
    }
}
