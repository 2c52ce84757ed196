package dev.sluice.queue.claim;

import static dev.sluice.blackbox.harness.Waits.PATIENCE;
import static dev.sluice.blackbox.harness.Waits.eventually;
import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.SUCCESS;
import static dev.sluice.job.Samples.THREE_ATTEMPTS;
import static dev.sluice.job.Samples.newJob;
import static dev.sluice.job.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.blackbox.harness.Store;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Lane;
import dev.sluice.job.RawJson;
import dev.sluice.job.Refusal;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.SeededRules;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.store.JobFilter;
import dev.sluice.store.JobStore;
import dev.sluice.store.OpenStore;
import dev.sluice.store.Replicas;
import dev.sluice.store.StoreUnavailableException;
import dev.sluice.store.Tables;
import dev.sluice.store.Transaction;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The group commit on SQLite, behind a switch that cuts it off. */
class WriterTest {
    enum Link {
        UP,
        DOWN,
        /** The commit goes through, and its answer is lost. */
        ONE_WAY
    }

    private final OpenStore sqlite = OpenStore.empty(Store.SQLITE);
    private final AtomicInteger transactions = new AtomicInteger();
    private final Writer writer = new Writer(new SwitchedStore(), SeededRules.create());
    private final HeldClaims held = new HeldClaims(writer);
    private volatile Link link = Link.UP;

    @AfterEach
    void stop() throws InterruptedException {
        assertThat(writer.stop(PATIENCE)).isTrue();
        sqlite.close();
    }

    @Test
    void writesThatWaitShareOneCommit() {
        List<CompletableFuture<Job>> replies = Stream.generate(() -> offer(ledger -> add(ledger, "good")))
                .limit(50)
                .toList();
        List<Integer> sizes = new CopyOnWriteArrayList<>();
        writer.onCommit(ledger -> sizes.add(ledger.transitions().size()));

        writer.start();

        assertThat(replies).allSatisfy(reply -> assertThat(reply).succeedsWithin(PATIENCE));
        assertThat(sizes).startsWith(50);
    }

    @Test
    void badWriteFailsWithoutItsNeighbours() {
        var first = offer(ledger -> add(ledger, "first"));
        var throwing = offer(ledger -> {
            add(ledger, "throwing");
            throw new StackOverflowError();
        });
        var middle = offer(ledger -> add(ledger, "middle"));
        var unstorable = offer(ledger -> {
            Job job = add(ledger, "unstorable");
            ledger.tables().jobs().insert(List.of(job));
            return job;
        });
        var refused = offer(ledger -> {
            throw Refusal.invalid("not so");
        });
        var last = offer(ledger -> add(ledger, "last"));

        writer.start();

        assertThat(throwing).failsWithin(PATIENCE).withThrowableThat().withCauseInstanceOf(StackOverflowError.class);
        assertThat(unstorable)
                .failsWithin(PATIENCE)
                .withThrowableThat()
                .withCauseInstanceOf(IllegalStateException.class);
        assertThat(refused).failsWithin(PATIENCE).withThrowableThat().withCauseInstanceOf(Refusal.class);
        assertThat(last).succeedsWithin(PATIENCE);
        assertThat(stored()).containsExactly(last.join(), middle.join(), first.join());
        assertThat(writer.isHealthy() && writer.isStoreUp()).isTrue();
    }

    @Test
    void outageRefusesSubmitsAndEndsByItself() {
        writer.start();
        link = Link.DOWN;

        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> done(writer.change(ledger -> add(ledger, "during"))))
                    .isInstanceOfSatisfying(
                            Refusal.class,
                            refusal -> assertThat(refusal.reason()).isEqualTo(Refusal.Reason.UNAVAILABLE));
        }
        assertThat(writer.isStoreUp()).isFalse();
        assertThat(writer.isHealthy()).isTrue();

        link = Link.UP;
        eventually().until(writer::isStoreUp);
        Job after = done(writer.change(ledger -> add(ledger, "after")));
        assertThat(stored()).containsExactly(after);
    }

    @ParameterizedTest
    @EnumSource(names = {"DOWN", "ONE_WAY"})
    void outcomeIsKeptThroughAnOutageAndWrittenOnce(Link outage) {
        writer.start();
        Job running = done(writer.change(ledger -> {
            var spec = new JobSpec(
                    "t", Lane.WAITING, "default", null, Duration.ofHours(1), THREE_ATTEMPTS, "http://h/", null, 2);
            Job job = ledger.add(newJob(spec, Duration.ZERO));
            return ledger.change(job, job.claimed(REPLICA, ledger.now()));
        }));
        link = outage;
        int before = transactions.get();

        writer.add(new WorkerReport(running.token(), null, SUCCESS, held));
        eventually().until(() -> transactions.get() >= before + 3);
        link = Link.UP;
        eventually().until(writer::isStoreUp);

        assertThat(stored())
                .extracting(job -> job.spec().type() + " " + job.state().label())
                .containsExactly(SeededRules.CALLBACK_TYPE + " queued", "t succeeded");
        Optional<RawJson> result =
                sqlite.store().read(tables -> tables.payloads().result(running.seq()));
        assertThat(result).contains(SUCCESS.result());
    }

    private CompletableFuture<Job> offer(Function<Ledger, Job> change) {
        return writer.change(change).subscribeAsCompletionStage();
    }

    private List<Job> stored() {
        return sqlite.store().read(tables -> tables.jobs().list(JobFilter.ALL, Long.MAX_VALUE, 99));
    }

    private static Job add(Ledger ledger, String key) {
        return ledger.add(newJob(spec("default", key), Duration.ZERO));
    }

    private static <T> T done(Uni<T> reply) {
        return reply.await().atMost(PATIENCE);
    }

    private final class SwitchedStore implements JobStore {
        @Override
        public <T> T write(Function<Transaction, T> work) {
            Link state = link;
            transactions.incrementAndGet();
            T answer = state == Link.DOWN ? null : sqlite.store().write(work);
            if (state != Link.UP) {
                throw new StoreUnavailableException(new IOException("cut off by the test"));
            }
            return answer;
        }

        @Override
        public <T> T read(Function<Tables, T> work) {
            return sqlite.store().read(work);
        }

        @Override
        public boolean isDurable() {
            return true;
        }

        @Override
        public Optional<Replicas> replicas() {
            return Optional.empty();
        }

        @Override
        public void close() {}
    }
}
