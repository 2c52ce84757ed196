package dev.sluice.engine;

import static dev.sluice.engine.Draft.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.EditQueue;
import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.store.OpenStore;
import dev.sluice.store.RiggedStore;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test an engine to step by hand, on a store that fails on cue. */
abstract class OnAnEngine {
    static final Outcome DONE = new Outcome.Succeeded(json("done"));

    final TestClock clock = new TestClock();
    EngineLog log;
    RiggedStore store;
    Replica replica;
    private OpenStore open;

    @BeforeEach
    void captureLog() {
        log = new EngineLog();
    }

    @AfterEach
    void close() {
        log.close();
        if (open != null) {
            open.close();
        }
    }

    void start(OpenStore real, int slots) {
        open = real;
        store = new RiggedStore(real.store(), clock, real.store().replicas().isPresent());
        replica = new Replica("here", store, clock, slots);
        replica.settle();
    }

    void start(int slots) {
        start(OpenStore.empty(Store.MEMORY), slots);
    }

    String submit(Draft job) {
        return replica.run(job.submit()).id();
    }

    Job job(String id) {
        return store.read(tables -> tables.jobs().byId(id)).orElseThrow();
    }

    /** The stored jobs' marks, oldest first. */
    List<String> marks() {
        return store.read(tables -> tables.jobs().all()).values().stream()
                .sorted(Comparator.comparingLong(Job::seq))
                .map(job -> Draft.markOf(job.spec()))
                .toList();
    }

    Counts counts() {
        return Counts.sum(store.read(tables -> tables.counts().all()).values().stream()
                .flatMap(byType -> byType.values().stream())
                .toList());
    }

    static EditQueue queue(String name, int capacity) {
        var limits = new QueueLimits(capacity, QueueLimits.WhenFull.WAIT, Duration.ofSeconds(5), 100, 100, null, null);
        return new EditQueue(name, true, old -> new QueueSettings(limits, QueueOptions.NONE, false));
    }

    static void assertRefused(CompletableFuture<?> answer, Refusal.Reason reason) {
        assertThat(answer).isCompletedExceptionally();
        assertThat(answer.handle((value, failure) -> failure).join())
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.reason()).isEqualTo(reason));
    }
}
