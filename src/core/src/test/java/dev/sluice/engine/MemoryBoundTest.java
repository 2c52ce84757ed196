package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engine.command.ForgetStats;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.Settle;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.engine.command.Sweep;
import dev.sluice.job.NewBatch;
import dev.sluice.job.Outcome;
import dev.sluice.job.Refusal;
import dev.sluice.store.Locks;
import dev.sluice.store.OpenStore;
import dev.sluice.store.RiggedStore;
import dev.sluice.store.Transaction;
import dev.sluice.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What only the memory store has: a bound in bytes. */
class MemoryBoundTest extends OnAnEngine {
    private static final long MAX_BYTES = 100_000;

    @Test
    void historyGivesWayToNewJobsButUnfinishedJobsDoNot() {
        start(new OpenStore(new MemoryStore(MAX_BYTES, clock), () -> {}), 1);
        ran(large("failed"), Outcome.Failed.forGood("no use"));
        ran(large("succeeded"), DONE);
        submit(large("a"));

        submit(large("b"));
        assertThat(marks()).containsExactly("failed", "a", "b");
        submit(large("c"));

        assertThatThrownBy(() -> submit(large("d"))).hasMessageContaining("sluice.memory.max-bytes");
        assertThat(marks()).containsExactly("a", "b", "c");
    }

    @Test
    void everyByteComesBackWithARollbackOrADelete() {
        start(new OpenStore(new MemoryStore(MAX_BYTES, clock), () -> {}), 1);
        replica.run(new SubmitBatch(
                new NewBatch(List.of(large("member").build()), null), new IdempotencyKey("key", "same", null)));
        replica.run(Settle.of(replica.release(0), DONE));
        long spare = spareBytes();
        assertThat(spare).isLessThan(MAX_BYTES - 30_000);

        store.failAfter(1000, RiggedStore.outage());
        assertThatThrownBy(() -> submit(large("undone"))).hasCauseInstanceOf(Refusal.class);
        replica.runFor(Duration.ofSeconds(1));
        assertThat(spareBytes()).isEqualTo(spare);

        replica.run(new Sweep(
                List.of(),
                store.read(tables -> tables.batches().finishedBefore(true, Map.of("default", Instant.MAX), 9))));
        clock.pass(Duration.ofDays(32));
        replica.run(new ForgetStats(Duration.ZERO));
        assertThat(spareBytes()).isEqualTo(MAX_BYTES);
    }

    private void ran(Draft job, Outcome outcome) {
        submit(job);
        replica.run(Settle.of(replica.release(0), outcome));
        clock.pass(Duration.ofSeconds(1));
    }

    private long spareBytes() {
        return store.write(Locks.ALL, Transaction::spareBytes);
    }

    private static Draft large(String mark) {
        return Draft.job(mark).upload(30_000);
    }
}
