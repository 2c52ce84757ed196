package dev.sluice.embedded;

import static dev.sluice.embedded.Fixtures.open;
import static dev.sluice.embedded.Fixtures.succeeded;
import static dev.sluice.embedded.Fixtures.withSettings;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClientSluice;
import dev.sluice.client.Handles;
import dev.sluice.client.Job;
import dev.sluice.client.NewJob;
import dev.sluice.client.Sluice;
import dev.sluice.client.SluiceException;
import dev.sluice.client.State;
import dev.sluice.client.StoredJob;
import dev.sluice.client.spi.Transaction;
import dev.sluice.embedded.Fixtures.Gate;
import dev.sluice.embedded.Fixtures.Hold;
import dev.sluice.embedded.Fixtures.Images;
import dev.sluice.embedded.Fixtures.Recorder;
import dev.sluice.embedded.Fixtures.Resize;
import dev.sluice.testkit.Waits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedTest {
    @TempDir
    Path folder;

    record Saga(List<String> ran) {
        @Handles
        void run(Job<Hold> job) {
            job.step("pay", () -> ran.add("pay"));
        }
    }

    /** One of another database, which Sluice cannot join. */
    private static final class Foreign implements Transaction {
        final List<Runnable> afterCommit = new ArrayList<>();

        @Override
        public String join(byte[] job, Map<String, String> trace) {
            return null;
        }

        @Override
        public void afterCommit(Runnable action) {
            afterCommit.add(action);
        }
    }

    @Test
    void jobOutlivesTheEngineThatTookIt() {
        String id;
        try (Sluice first = Embedded.inFolder(folder).handle(new Images())) {
            id = first.enqueue(new Resize(7, 200));
        }

        try (Sluice second = Embedded.inFolder(folder).handle(new Images()).start()) {
            assertThat(succeeded(second, id).result()).hasToString("{\"width\":100}");
        }
    }

    @Test
    void secondEngineOnAFolderIsRefusedAndHarmsNotTheFirst() {
        try (Sluice first = Embedded.inFolder(folder).handle(new Images()).start()) {
            assertThatThrownBy(() -> Embedded.inFolder(folder)).hasMessageContaining(folder.toString());
            succeeded(first, first.enqueue(new Resize(7, 200)));
        }
    }

    @Test
    void batchesAndCancelsGoThroughItsClient() {
        try (Sluice sluice = Embedded.inMemory().handle(new Images()).start()) {
            var batch = sluice.client()
                    .batch(List.of(
                            NewJob.of(new Resize(1, 20)).name("first"),
                            NewJob.of(new Resize(2, 40)).after("first")));
            String late = sluice.enqueue(NewJob.of(new Resize(3, 60)).delay(Duration.ofDays(1)));

            String second = batch.jobs().get(1);
            succeeded(sluice, second);
            assertThat(sluice.client().results(second))
                    .singleElement()
                    .asString()
                    .contains("\"width\":10");
            assertThat(sluice.client().cancel(late).state()).isEqualTo(State.CANCELLED);
        }
    }

    @Test
    void handlersOwnConcurrencyHoldsUpNoOther() {
        Gate gate = new Gate();
        try (Sluice sluice =
                Embedded.inMemory().handle(gate).handle(new Images()).start()) {
            List<String> held =
                    Stream.generate(() -> sluice.enqueue(new Hold())).limit(3).toList();
            gate.awaitEntered(2);

            succeeded(sluice, sluice.enqueue(new Resize(7, 200)));
            assertThat(sluice.client().get(held.get(2)).state()).isEqualTo(State.QUEUED);
            gate.open.release(3);
        }
    }

    @Test
    void fullQueuePushesBackAndAnAsyncEnqueueWaitsWithoutItsCaller() {
        Gate gate = new Gate();
        try (Sluice sluice = open(withSettings("store=memory", "queue.capacity=1", "queue.max-wait=2m"), gate)) {
            sluice.queue("strict", Map.of("capacity", 1, "whenFull", "reject"));
            sluice.enqueue(NewJob.of(new Hold()).queue("strict"));
            assertThatThrownBy(() -> sluice.enqueue(NewJob.of(new Hold()).queue("strict")))
                    .isInstanceOfSatisfying(
                            SluiceException.class,
                            full -> assertThat(full.status()).isEqualTo(429));

            sluice.enqueue(new Hold());
            var second = sluice.enqueueAsync(new Hold()).toCompletableFuture();
            assertThat(second).isNotDone();
            gate.open.release(3);
            succeeded(sluice.start(), second.join());
        }
    }

    @Test
    void jobOfAForeignTransactionWaitsForItsCommitAndThenForRoom() {
        Gate gate = new Gate();
        Foreign committed = new Foreign();
        try (ClientSluice sluice =
                open(withSettings("store=memory", "queue.capacity=1", "queue.when-full=reject"), gate)) {
            sluice.enqueue(new Hold());
            sluice.transactions(Foreign::new);
            String rolledBack = sluice.enqueue(new Hold());
            sluice.transactions(() -> committed);
            String id = sluice.enqueue(new Hold());
            assertThatThrownBy(() -> sluice.enqueue(NewJob.of(new Hold()).queue("typo")))
                    .hasMessageContaining("typo");

            committed.afterCommit.forEach(Runnable::run);
            gate.open.release(2);
            sluice.start();

            eventually().ignoreException(SluiceException.class).untilAsserted(() -> succeeded(sluice, id));
            assertThatThrownBy(() -> sluice.client().get(rolledBack)).hasMessageContaining("there is no job");
        }
    }

    @Test
    void jobsOfForeignTransactionsKeepTheirOrderAtAFullQueue() {
        List<Long> ran = new CopyOnWriteArrayList<>();
        Foreign committed = new Foreign();
        try (ClientSluice sluice =
                open(withSettings("store=memory", "queue.capacity=1", "queue.when-full=reject"), new Recorder(ran))) {
            sluice.transactions(() -> committed);
            LongStream.range(0, 4).forEach(id -> sluice.enqueue(new Resize(id, 20)));
            committed.afterCommit.forEach(Runnable::run);

            sluice.start();

            eventually().untilAsserted(() -> assertThat(ran).containsExactly(0L, 1L, 2L, 3L));
        }
    }

    @Test
    void closeStoresTheCommittedJobsThatWaitForRoom() {
        Foreign committed = new Foreign();
        List<String> ids;
        try (ClientSluice first = open(
                withSettings("data-dir=" + folder, "queue.capacity=1", "queue.when-full=reject", "drain=0s"),
                new Images())) {
            first.transactions(() -> committed);
            ids = Stream.generate(() -> first.enqueue(new Resize(7, 200)))
                    .limit(5)
                    .toList();
            committed.afterCommit.forEach(Runnable::run);
            first.transactions(() -> null);
            first.stop();

            assertThatThrownBy(() -> first.enqueue(new Resize(8, 200))).hasMessageContaining("full");
        }

        try (Sluice second = Embedded.inFolder(folder).handle(new Images()).start()) {
            ids.forEach(id -> succeeded(second, id));
        }
    }

    @Test
    void stepInsideATransactionFailsItsJobBeforeItRuns() {
        List<String> ran = new CopyOnWriteArrayList<>();
        try (ClientSluice sluice = open(withSettings("store=memory"), new Saga(ran))) {
            String id = sluice.enqueue(new Hold());
            sluice.transactions(Foreign::new);

            StoredJob job = sluice.start().client().get(id, Waits.PATIENCE);

            assertThat(job.state()).isEqualTo(State.FAILED);
            assertThat(job.json().path("error").asText()).contains("the step \"pay\" is inside a transaction");
            assertThat(ran).isEmpty();
        }
    }

    @Test
    void closeHandsBackWhatOutlastsTheDrain() {
        Gate gate = new Gate();
        String id;
        try (Sluice first =
                open(withSettings("data-dir=" + folder, "drain=100ms"), gate).start()) {
            id = first.enqueue(new Hold());
            gate.awaitEntered(1);
        }

        try (Sluice second = Embedded.inFolder(folder)) {
            assertThat(second.client().get(id).state()).isEqualTo(State.QUEUED);
        }
    }

    @Test
    void closeInMemoryRunsWhatIsQueued() {
        Gate gate = new Gate();
        gate.open.release(50);
        try (Sluice sluice = Embedded.inMemory().handle(gate).start()) {
            sluice.client()
                    .batch(Stream.generate(() -> NewJob.of(new Hold()))
                            .limit(50)
                            .toList());
        }

        assertThat(gate.entered.availablePermits()).isEqualTo(50);
    }

    @Test
    void itLeavesItsHostAsItWas() {
        Set<Thread> threads = Thread.getAllStackTraces().keySet();
        Map<Object, Object> properties = new HashMap<>(System.getProperties());

        Sluice sluice = Embedded.inFolder(folder).handle(new Images()).start();
        succeeded(
                sluice,
                sluice.enqueueAsync(new Resize(7, 200)).toCompletableFuture().join());
        sluice.close();

        assertThatThrownBy(() -> sluice.enqueue(new Resize(7, 200))).hasMessage("this Sluice is closed");
        assertThat(System.getProperties().stringPropertyNames())
                .filteredOn(name -> !System.getProperty(name).equals(properties.get(name)))
                .isSubsetOf("user.timezone");
        eventually()
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        // The readers end by themselves, after an idle minute.
                        .filteredOn(thread -> thread.getName().matches("sluice-(?!reader).*"))
                        .isSubsetOf(threads));
    }
}
