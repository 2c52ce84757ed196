package dev.sluice.store.memory;

import static dev.sluice.job.Samples.PERMANENT_FAILURE;
import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.SUCCESS;
import static dev.sluice.job.Samples.THREE_ATTEMPTS;
import static dev.sluice.job.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Lane;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.Payload;
import dev.sluice.job.State;
import dev.sluice.queue.ledger.Demand;
import dev.sluice.queue.ledger.History;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.LedgerRules;
import dev.sluice.queue.ledger.Room;
import dev.sluice.queue.ledger.SeededRules;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Receipt;
import dev.sluice.store.Transaction;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What only the memory store has: a bound in bytes. */
class MemoryStoreTest {
    private static final long MAX_BYTES = 100_000;
    private static final NewJob LARGE = new NewJob(
            new JobSpec("t", Lane.WAITING, "default", "k", Duration.ofHours(1), THREE_ATTEMPTS, null, null, 30_002),
            new Payload(json("{}"), new byte[30_000]),
            Duration.ZERO,
            null);

    private final MemoryStore store = new MemoryStore(MAX_BYTES, Clock.systemUTC());
    private final LedgerRules rules = SeededRules.create();
    private Instant now = START;

    @Test
    void historyGivesWayToNewJobsButUnfinishedJobsDoNot() {
        write(ledger -> finish(ledger, ledger.add(LARGE), PERMANENT_FAILURE));
        write(ledger -> finish(ledger, ledger.add(LARGE), SUCCESS));
        Job queued = write(ledger -> ledger.add(LARGE));

        assertThat(shortage()).isNull();
        assertThat(stored()).containsExactly(queued);

        write(ledger -> List.of(ledger.add(LARGE), ledger.add(LARGE)));

        assertThat(shortage().message()).contains("sluice.memory.max-bytes");
        assertThat(stored()).extracting(Job::state).containsExactly(State.QUEUED, State.QUEUED, State.QUEUED);
    }

    @Test
    void everyByteComesBackWithARollbackOrADelete() {
        write(ledger -> {
            Job member = ledger.add(new NewBatch(List.of(LARGE), null)).get(0);
            ledger.receipts().insert(new Receipt("key", "print", member.batch()));
            return finish(ledger, member, SUCCESS);
        });
        long spare = spareBytes();
        assertThat(spare).isLessThan(MAX_BYTES - 30_000);

        assertThatIllegalStateException()
                .isThrownBy(() -> write(ledger -> {
                    ledger.add(LARGE);
                    ledger.close();
                    throw new IllegalStateException();
                }));
        assertThat(spareBytes()).isEqualTo(spare);

        write(ledger -> History.forget(ledger, now, now, 9));
        assertThat(spareBytes()).isEqualTo(MAX_BYTES);
    }

    private long spareBytes() {
        return store.write(Transaction::spareBytes);
    }

    private Room.Shortage shortage() {
        return write(ledger -> ledger.room().shortage(Demand.of(LARGE.spec())));
    }

    private List<Job> stored() {
        return store.read(tables -> tables.jobs().list(JobFilter.ALL, Long.MAX_VALUE, 9));
    }

    private <T> T write(Function<Ledger, T> change) {
        now = now.plusSeconds(1);
        return store.write(transaction -> {
            var ledger = new Ledger(transaction, now, rules);
            T answer = change.apply(ledger);
            ledger.close();
            return answer;
        });
    }

    private static Job finish(Ledger ledger, Job job, Outcome outcome) {
        return ledger.end(ledger.change(job, job.claimed(REPLICA, ledger.now())), outcome);
    }
}
