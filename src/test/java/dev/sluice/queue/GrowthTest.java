package dev.sluice.queue;

import static dev.sluice.blackbox.harness.Host.unchecked;
import static dev.sluice.job.Samples.PERMANENT_FAILURE;
import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.SUCCESS;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.id;
import static dev.sluice.job.Samples.newJob;
import static dev.sluice.job.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Job;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.State;
import dev.sluice.queue.claim.Dispatch;
import dev.sluice.queue.claim.Worker;
import dev.sluice.queue.ledger.History;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.LedgerRules;
import dev.sluice.queue.ledger.SeededRules;
import dev.sluice.queue.ledger.Transition;
import dev.sluice.queue.request.Idempotency;
import dev.sluice.store.JobFilter;
import dev.sluice.store.OpenStore;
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
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;

/** What a full SQLite store costs, counted in steps of its virtual machine and in bytes, so that nothing is timed. */
class GrowthTest {
    private static final int PAGE = 10;

    private final LedgerRules rules = SeededRules.create();
    private final AtomicLong steps = new AtomicLong();

    @Test
    void historyFutureJobsAndAFloodedKeySlowNothingDown(@TempDir Path small, @TempDir Path large) {
        Map<String, Long> few = costs(filled(small, 200));
        Map<String, Long> many = costs(filled(large, 200_000));

        assertThat(many)
                .allSatisfy((operation, cost) ->
                        assertThat(cost).as(operation).isPositive().isLessThan(2 * few.get(operation)));
    }

    @Test
    void fileLevelsOffUnderRetention(@TempDir Path folder) throws IOException {
        List<Long> sizes = new ArrayList<>();
        for (int day = 0; day < 10; day++) {
            Instant now = START.plus(Duration.ofDays(day));
            try (OpenStore open = OpenStore.sqlite(folder, connection -> {})) {
                write(open, now, ledger -> History.forget(ledger, now, now, Integer.MAX_VALUE));
                write(open, now, GrowthTest::runADaysJobs);
            }
            // Closing has moved the log into the file.
            sizes.add(Files.size(folder.resolve("sluice.db")));
        }

        assertThat(sizes.get(9)).as("the last of %s", sizes).isLessThan(sizes.get(1) * 105 / 100);
    }

    /** A quarter as many future jobs as finished ones, and a tenth as many queued behind a key that is taken. */
    private Path filled(Path folder, int finished) {
        try (OpenStore open = OpenStore.sqlite(folder, connection -> {})) {
            write(open, START, ledger -> start(ledger, ledger.add(job("flood", Duration.ZERO))));
            write(
                    open,
                    START,
                    ledger -> ledger.end(start(ledger, ledger.add(job("rare", Duration.ZERO))), PERMANENT_FAILURE));
            int atOnce = Math.min(finished, 20_000);
            for (int done = 0; done < finished; done += atOnce) {
                write(open, START, ledger -> {
                    for (int i = 0; i < atOnce; i++) {
                        ledger.end(start(ledger, ledger.add(job("busy", Duration.ZERO))), SUCCESS);
                        if (i % 4 == 0) {
                            ledger.add(job("busy", Duration.ofDays(1)));
                        }
                        if (i % 10 == 0) {
                            ledger.add(job("flood", Duration.ZERO));
                        }
                    }
                });
            }
        }
        return folder;
    }

    private Map<String, Long> costs(Path folder) {
        try (OpenStore open = OpenStore.sqlite(folder, this::countSteps)) {
            Map<String, Long> costs = new LinkedHashMap<>();
            BiConsumer<String, Consumer<Ledger>> measure = (name, operation) -> {
                steps.set(0);
                write(open, at(1), operation);
                costs.put(name, steps.get());
            };
            List<Job> claimed = new ArrayList<>();
            // A new connection first reads the schema.
            write(open, at(1), ledger -> {});
            measure.accept("submit", ledger -> {
                var entry = new Submit.OfJob(job("busy", Duration.ZERO), new Idempotency("key", "print"));
                assertThat(entry.withoutRoom(ledger)).isEmpty();
                assertThat(ledger.room().shortage(entry.demand())).isNull();
                entry.enter(ledger);
            });
            measure.accept("claim", ledger -> claimed.addAll(Worker.claim(new Dispatch(REPLICA), ledger, 100)));
            assertThat(claimed).hasSize(1);
            measure.accept(
                    "finish", ledger -> Worker.report(ledger, claimed.get(0).token(), null, SUCCESS));
            measure.accept(
                    "read",
                    ledger -> WholeJob.read(ledger.tables(), claimed.get(0).id()));
            measure.accept(
                    "counts",
                    ledger -> assertThat(ledger.tables().queues().counts()).isNotEmpty());
            measure.accept(
                    "oldest",
                    ledger -> assertThat(ledger.tables().backlog().oldest("default"))
                            .isPresent());
            measure.accept(
                    "claims held",
                    ledger -> assertThat(ledger.tables().jobs().heldBy(REPLICA)).hasSize(1));
            measure.accept(
                    "recovery",
                    ledger -> assertThat(ledger.tables().jobs().abandoned("next", at(1)))
                            .hasSize(1));
            measure.accept(
                    "idle retention",
                    ledger -> assertThat(History.forget(ledger, START, START, PAGE))
                            .isZero());
            for (JobFilter filter : List.of(
                    JobFilter.ALL,
                    new JobFilter("default", null, null, null, null),
                    new JobFilter(null, State.FAILED, null, null, null),
                    new JobFilter(null, State.SCHEDULED, "http", null, null),
                    new JobFilter(null, null, "unused", null, null),
                    new JobFilter(null, null, null, "rare", null),
                    new JobFilter("default", State.FAILED, null, "busy", null),
                    JobFilter.membersOf(id(1), null))) {
                measure.accept(
                        "list " + filter, ledger -> ledger.tables().jobs().list(filter, Long.MAX_VALUE, PAGE));
            }
            measure.accept(
                    "retention",
                    ledger -> assertThat(History.forget(ledger, at(1), at(1), PAGE))
                            .isEqualTo(PAGE));
            return costs;
        }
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

    private void write(OpenStore open, Instant now, Consumer<Ledger> change) {
        open.store().write(transaction -> {
            var ledger = new Ledger(transaction, now, rules);
            change.accept(ledger);
            ledger.close();
            return ledger;
        });
    }

    /** Jobs and batches, each with a key and a receipt that never come again. */
    private static void runADaysJobs(Ledger ledger) {
        for (int i = 0; i < 500; i++) {
            String name = ledger.now() + " " + i;
            NewJob job = job(name, Duration.ZERO);
            new Submit.OfJob(job, new Idempotency("job " + name, "print")).enter(ledger);
            new Submit.OfBatch(new NewBatch(List.of(job), null), new Idempotency("batch " + name, "print"))
                    .enter(ledger);
        }
        ledger.transitions().stream()
                .map(Transition::after)
                .toList()
                .forEach(job -> ledger.end(start(ledger, job), SUCCESS));
    }

    private static NewJob job(String key, Duration delay) {
        return newJob(spec("default", key), delay);
    }

    private static Job start(Ledger ledger, Job job) {
        return ledger.change(job, job.claimed(REPLICA, ledger.now()));
    }
}
