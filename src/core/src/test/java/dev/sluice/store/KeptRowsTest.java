package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.QueueOptions;
import dev.sluice.job.Refusal;
import dev.sluice.testkit.Postgres;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A writer on PostgreSQL uses the rows of its earlier commits, and must never commit on one that is out of date. */
class KeptRowsTest {
    private static final Locks QUEUE = new Locks(Set.of("q"));

    private OpenStore here;
    private OpenStore there;

    @BeforeEach
    void open() {
        String url = Postgres.newDatabase();
        here = OpenStore.postgres(url);
        there = OpenStore.postgres(url);
        here.store().write(QUEUE, transaction -> set(transaction, 1));
    }

    @AfterEach
    void close() {
        Stream.of(here, there).filter(Objects::nonNull).forEach(OpenStore::close);
    }

    @Test
    void writeOnARowThatAnotherHasChangedIsRefusedOnceAndChangesNothing() {
        there.store().write(QUEUE, transaction -> set(transaction, 10));

        assertThatThrownBy(() -> here.store().write(QUEUE, KeptRowsTest::countUp))
                .isInstanceOf(ConflictException.class);

        assertThat(here.store().read(KeptRowsTest::count)).isEqualTo(10);
        assertThat(here.store().write(QUEUE, KeptRowsTest::countUp)).isEqualTo(11);
    }

    @Test
    void neitherAnAnswerNorARefusalRestsOnSuchARow() {
        there.store().write(QUEUE, transaction -> set(transaction, 10));
        assertThatThrownBy(() -> here.store().write(QUEUE, transaction -> {
                    throw Refusal.invalid("it is " + count(transaction));
                }))
                .isInstanceOf(ConflictException.class);

        here.store().write(QUEUE, transaction -> set(transaction, 20));
        assertThatThrownBy(() -> there.store().write(QUEUE, KeptRowsTest::count))
                .isInstanceOf(ConflictException.class);
    }

    @Test
    void writersThatTakeTurnsStopGuessing() {
        there.store().write(QUEUE, transaction -> set(transaction, 10));
        assertThatThrownBy(() -> here.store().write(QUEUE, KeptRowsTest::count)).isInstanceOf(ConflictException.class);

        for (long next = 20; next < 50; next++) {
            long written = next;
            there.store().write(QUEUE, transaction -> set(transaction, written));
            assertThat(here.store().write(QUEUE, KeptRowsTest::count)).isEqualTo(written);
        }
    }

    @Test
    void rowOfATransactionThatFailedIsNotKept() {
        assertThatThrownBy(() -> here.store().write(QUEUE, transaction -> {
                    countUp(transaction);
                    throw new RiggedStore.Cue();
                }))
                .isInstanceOf(RiggedStore.Cue.class);

        assertThat(here.store().write(QUEUE, KeptRowsTest::count)).isEqualTo(1);
    }

    @Test
    void rowThatIsReadWithoutItsLockIsReadAfresh() {
        Locks other = new Locks(Set.of("other"));
        assertThat(here.store().write(other, KeptRowsTest::count)).isEqualTo(1);
        there.store().write(QUEUE, transaction -> set(transaction, 10));

        assertThat(here.store().write(other, KeptRowsTest::count)).isEqualTo(10);
    }

    @Test
    void timeThatIsGuessedLiesBetweenTheServersBeforeAndAfter() {
        for (int i = 0; i < 200; i++) {
            Instant before = there.store().read(Tables::now);
            Instant guessed;
            try {
                guessed = here.store().write(QUEUE, transaction -> {
                    count(transaction);
                    return transaction.now();
                });
            } catch (ConflictException tooFarBehind) {
                continue;
            }
            assertThat(guessed).isBetween(before.minusMillis(100), there.store().read(Tables::now));
        }
    }

    private static long count(Tables tables) {
        return tables.queues().get("q").orElseThrow().nextStartNanos();
    }

    private static long countUp(Transaction transaction) {
        return set(transaction, count(transaction) + 1);
    }

    private static long set(Transaction transaction, long count) {
        StoreContract.put(transaction.queues(), "q", new StoredQueue(1, "q", null, QueueOptions.NONE, false, count));
        return count;
    }
}
