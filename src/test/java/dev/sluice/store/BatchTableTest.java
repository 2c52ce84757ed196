package dev.sluice.store;

import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.id;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Batch;
import dev.sluice.job.Counts;
import dev.sluice.job.Ids;
import dev.sluice.job.State;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class BatchTableTest extends StoreContract {
    @Test
    void batchComesBackAsItWasLastSaved() {
        var open = new Batch(id(1), START, null, "http://h/é", new Counts(1, 2, 3, 4, 5, 6));
        var finished = new Batch(id(1), START, at(5), "http://h/é", new Counts(0, 0, 0, 10, 5, 6));

        for (Batch batch : List.of(open, finished, finished.memberMoved(State.FAILED, State.QUEUED, at(6)))) {
            save(batch);
            assertThat(find(id(1))).containsExactly(batch);
        }
    }

    @Test
    void findGivesEachKnownBatchOnce() {
        save(open(1), open(2), open(3));

        assertThat(find(id(2), id(1), id(1), id(9), Ids.of(3, new SplittableRandom(99)), "no id\0"))
                .containsExactlyInAnyOrder(open(1), open(2));
        assertThat(find()).isEmpty();
    }

    @Test
    void batchesAreListedNewestFirstInPages() {
        save(open(5), open(40), open(9));

        assertThat(list(Long.MAX_VALUE, 2)).containsExactly(open(40), open(9));
        assertThat(list(9, 2)).containsExactly(open(5));
    }

    @Test
    void finishedBeforeTellsCleanBatchesFromTheRestOldestFirst() {
        Batch later = finished(1, State.SUCCEEDED, at(20));
        Batch earlier = finished(2, State.SUCCEEDED, at(10));
        Batch failed = finished(3, State.FAILED, at(10));
        Batch cancelled = finished(4, State.CANCELLED, at(10));
        save(later, earlier, cancelled, failed, finished(5, State.SUCCEEDED, at(30)), open(6));

        assertThat(finishedBefore(true, 9)).containsExactly(earlier, later);
        assertThat(finishedBefore(true, 1)).containsExactly(earlier);
        assertThat(finishedBefore(false, 9)).containsExactly(failed, cancelled);

        save(failed.memberMoved(State.FAILED, State.QUEUED, at(11)));
        assertThat(finishedBefore(false, 9)).containsExactly(cancelled);
    }

    @Test
    void deletedBatchIsFoundNoWay() {
        Batch gone = finished(1, State.SUCCEEDED, START);
        save(gone, open(2));

        write(transaction -> transaction.batches().delete(gone));

        assertThat(find(gone.id())).isEmpty();
        assertThat(finishedBefore(true, 9)).isEmpty();
        assertThat(list(Long.MAX_VALUE, 9)).containsExactly(open(2));
    }

    private static Batch open(long seq) {
        return new Batch(id(seq), START, null, null, Counts.NONE).joinedBy(State.RUNNING);
    }

    private static Batch finished(long seq, State end, Instant time) {
        return open(seq).memberMoved(State.RUNNING, end, time);
    }

    private void save(Batch... batches) {
        write(transaction -> transaction.batches().save(List.of(batches)));
    }

    private List<Batch> find(String... ids) {
        return read(tables -> tables.batches().find(List.of(ids)));
    }

    private List<Batch> list(long before, int limit) {
        return read(tables -> tables.batches().list(before, limit));
    }

    private List<Batch> finishedBefore(boolean allSucceeded, int limit) {
        return read(tables -> tables.batches().finishedBefore(allSucceeded, at(30), limit));
    }
}
