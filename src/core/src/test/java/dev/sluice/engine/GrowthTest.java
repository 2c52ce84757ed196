package dev.sluice.engine;

import static dev.sluice.engine.Draft.json;
import static dev.sluice.testkit.Host.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.DeclareTypes;
import dev.sluice.engine.command.EditKey;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.engine.command.FindWork;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.ProcessDue;
import dev.sluice.engine.command.Recover;
import dev.sluice.engine.command.Settle;
import dev.sluice.engine.command.Submit;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.engine.command.Sweep;
import dev.sluice.job.Claim;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueOptions.Order;
import dev.sluice.job.QueueScope;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.State;
import dev.sluice.job.Upstream.When;
import dev.sluice.store.JobFilter;
import dev.sluice.store.JobStore;
import dev.sluice.store.OpenStore;
import dev.sluice.store.RiggedStore;
import dev.sluice.store.StoredKey;
import dev.sluice.worker.Poll;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;

/** What a full SQLite store costs, counted in steps of its virtual machine and in bytes, so that nothing is timed. */
class GrowthTest {
    private static final int PAGE = 10;
    private static final Outcome DONE = new Outcome.Succeeded(json("done"));

    private final TestClock clock = new TestClock();
    private final AtomicLong steps = new AtomicLong();
    private final Map<String, Long> costs = new LinkedHashMap<>();
    private JobStore store;
    private Replica replica;

    @Test
    void historyFutureJobsAndJobsThatAreHeldBackSlowNothingDown(@TempDir Path small, @TempDir Path large) {
        Map<String, Long> few = costs(filled(small, 20));
        Map<String, Long> many = costs(filled(large, 2_000));

        assertThat(many)
                .allSatisfy((operation, cost) ->
                        assertThat(cost).as(operation).isPositive().isLessThan(2 * few.get(operation)));
    }

    @Test
    void fileLevelsOffUnderRetention(@TempDir Path folder) throws IOException {
        List<Long> sizes = new ArrayList<>();
        for (int day = 0; day < 10; day++) {
            clock.pass(Duration.ofDays(1));
            try (OpenStore open = OpenStore.sqlite(folder, connection -> {})) {
                start(open, 500);
                replica.run(sweep(250));
                for (int i = 0; i < 250; i++) {
                    String name = day + " " + i;
                    NewJob job = Draft.job(name).key(name).build();
                    replica.engine.submitAll(
                            List.of(new Submit(job, new IdempotencyKey("job " + name, "same", null))), null);
                    replica.engine.submitAll(
                            List.of(new SubmitBatch(
                                    new NewBatch(List.of(job), null),
                                    new IdempotencyKey("batch " + name, "same", null))),
                            null);
                }
                finishAll();
            }
            // Closing has moved the log into the file.
            sizes.add(Files.size(folder.resolve("sluice.db")));
        }
        assertThat(sizes.get(9)).as("the last of %s", sizes).isLessThan(sizes.get(1) * 110 / 100);
    }

    /** So many jobs of each kind that a claim must not have to walk past. */
    private Path filled(Path folder, int each) {
        try (OpenStore open = OpenStore.sqlite(folder, connection -> {})) {
            start(open, 500);
            replica.run(new DeclareTypes(List.of("resize", "unserved"), null));
            replica.run(Draft.job("rare").key("rare").submit());
            replica.run(Settle.of(replica.release(0), Outcome.Failed.forGood("no use")));
            submit(each, i -> Draft.job("finished").key("busy"));
            finishAll();
            submit(each, i -> Draft.job("future").key("busy").delay(Duration.ofDays(1)));
            submit(each, i -> Draft.job("unserved").type("unserved").key("tenant" + i));
            submit(each, i -> Draft.job("low").type("resize").priority(-1).key("tenant" + i));
            replica.run(new EditKey(new StoredKey.Id("default", "flood"), new KeyLimits(1, null, null), null));
            submit(each, i -> Draft.job("flood").key("flood"));
            replica.engine.submitAll(
                    IntStream.range(0, each)
                            .mapToObj(i -> new EditKey(new StoredKey.Id("default", "paused" + i), null, true))
                            .toList(),
                    null);
            submit(each, i -> Draft.job("paused").key("paused" + i));
            List<NewJob> blocked = IntStream.range(0, each)
                    .mapToObj(i -> Draft.job("step" + i)
                            .key("busy")
                            .step(When.SUCCEEDED, i == 0 ? List.of() : List.of("step0"))
                            .delay(Duration.ofDays(1))
                            .build())
                    .toList();
            replica.run(new SubmitBatch(new NewBatch(blocked, null), null));
            replica.run(new EditQueue(
                    "ordered",
                    true,
                    old -> new QueueSettings(
                            old.limits(), new QueueOptions(Order.KEY, null, null, null, null, null), false)));
            submit(each, i -> Draft.job("in order").queue("ordered").key("busy").type("resize"));
        }
        return folder;
    }

    private Map<String, Long> costs(Path folder) {
        clock.pass(Duration.ofSeconds(1));
        try (OpenStore open = OpenStore.sqlite(folder, this::countSteps)) {
            start(open, 100);
            measure(
                    "submit and claim",
                    () -> replica.run(new Submit(
                            Draft.job("new").key("busy").unique("name", false).build(),
                            new IdempotencyKey("key", "same", null))));
            assertThat(replica.running).hasSize(1);
            measure("finish", () -> replica.run(Settle.of(replica.release(0), DONE)));
            for (String queue : List.of("default", "ordered")) {
                var poll = new Poll(new Poll.Request(
                        "worker",
                        List.of("resize"),
                        QueueScope.of(List.of(queue)),
                        1,
                        Duration.ofHours(1),
                        Duration.ZERO,
                        1));
                measure("poll " + queue, () -> replica.engine.submitAll(List.of(), poll));
                Claim claim = poll.answer().join().get(0).job().claim();
                measure("settle " + queue, () -> replica.run(new Settle(claim, DONE, null, List.of())));
            }
            measure("survey", () -> replica.run(new FindWork()));
            measure("expiry", () -> replica.run(new ProcessDue(() -> Duration.ZERO)));
            measure("recovery", () -> replica.run(new Recover()));
            measure("counts", () -> store.read(tables -> tables.counts().all()));
            measure("oldest", () -> store.read(tables -> tables.backlog().waitingSince(List.of("default"))));
            measure("workers", () -> store.read(tables -> tables.jobs().runningByWorker()));
            measure("keys", () -> store.read(tables -> tables.keys().list("default", "", PAGE)));
            for (JobFilter filter : List.of(
                    JobFilter.ALL,
                    new JobFilter("default", null, null, null, null),
                    new JobFilter(null, State.FAILED, null, null, null),
                    new JobFilter(null, State.SCHEDULED, "http", null, null),
                    new JobFilter(null, null, "unused", null, null),
                    new JobFilter(null, null, null, "rare", null),
                    new JobFilter("default", State.FAILED, null, "busy", null),
                    JobFilter.labelled(List.of(Map.entry("mark", "rare"))),
                    JobFilter.ALL.with(new JobFilter.Origin("nightly", null, null)),
                    JobFilter.membersOf("none", null))) {
                measure(
                        "list " + filter,
                        () -> store.read(tables -> tables.jobs().list(filter, Long.MAX_VALUE, PAGE)));
            }
            Sweep sweep = sweep(PAGE);
            measure("retention", () -> replica.run(sweep(PAGE)));
            assertThat(sweep(PAGE).jobs()).doesNotContainAnyElementsOf(sweep.jobs());
            return Map.copyOf(costs);
        }
    }

    private void start(OpenStore open, int slots) {
        store = new RiggedStore(open.store(), clock, false);
        replica = new Replica("at " + clock.instant(), store, clock, slots);
        replica.settle();
    }

    private void submit(int jobs, Function<Integer, Draft> draft) {
        replica.engine.submitAll(
                IntStream.range(0, jobs).mapToObj(i -> draft.apply(i).submit()).toList(), null);
        replica.settle();
    }

    private void finishAll() {
        for (replica.settle(); !replica.running.isEmpty(); replica.settle()) {
            replica.engine.submitAll(
                    Stream.generate(() -> Settle.of(replica.release(0), DONE))
                            .limit(replica.running.size())
                            .toList(),
                    null);
        }
    }

    private Sweep sweep(int most) {
        Map<String, Instant> cutoffs = Map.of("default", clock.instant());
        return store.read(tables -> new Sweep(
                tables.jobs().finishedBefore(State.SUCCEEDED, cutoffs, most),
                tables.batches().finishedBefore(true, cutoffs, most)));
    }

    private void measure(String name, Runnable operation) {
        steps.set(0);
        operation.run();
        replica.settle();
        costs.put(name, steps.get());
    }

    private void countSteps(Connection connection) {
        unchecked(() -> {
            ProgressHandler.setHandler(connection.unwrap(SQLiteConnection.class), 1, new ProgressHandler() {
                @Override
                protected int progress() {
                    steps.incrementAndGet();
                    return 0;
                }
            });
            return connection;
        });
    }
}
