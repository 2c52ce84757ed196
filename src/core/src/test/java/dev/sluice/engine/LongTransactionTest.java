package dev.sluice.engine;

import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.EditQueue;
import dev.sluice.engine.command.PauseQueue;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueSettings;
import dev.sluice.store.OpenStore;
import dev.sluice.store.RiggedStore;
import dev.sluice.store.Tables;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** While another connection holds a snapshot, PostgreSQL removes no dead row. What a job costs must not grow with those before it. */
class LongTransactionTest extends OnAnEngine {
    private static final int STRETCHES = 5;
    private static final int ROUNDS = 60;
    private static final int KEYS = 10;

    /** Index entries and rows that scans have met. The server adds a connection's figures as that ends. */
    private static final String WORK = """
            SELECT (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes) + (SELECT sum(seq_tup_read) FROM pg_stat_user_tables)""";

    @ParameterizedTest
    @EnumSource(names = {"NONE", "KEY"})
    void lastJobsCostAboutWhatTheFirstDid(QueueOptions.Order order) {
        String url = Postgres.newDatabase();
        List<Long> work = new ArrayList<>(List.of(0L));
        try (Sql holder = new Sql(url);
                Sql observer = new Sql(url)) {
            OpenStore.postgres(url).close();
            holder.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            for (int stretch = 0; stretch < STRETCHES; stretch++) {
                try (OpenStore open = OpenStore.postgres(url)) {
                    workOff(new Replica("here", new RiggedStore(open.store(), clock, true), clock, KEYS / 2), order);
                }
                eventually()
                        .until(() -> observer.count(
                                        "pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'")
                                == 2);
                work.add(Long.valueOf(observer.run(WORK).get(0)));
            }
        }

        long first = work.get(1);
        assertThat(work.get(STRETCHES) - work.get(STRETCHES - 1)).as("%s", work).isBetween(first / 2, first * 3 / 2);
    }

    /** A backlog stays, so that no key's row is ever made anew. */
    private void workOff(Replica worker, QueueOptions.Order order) {
        var options = new QueueOptions(order, null, null, null, null, null);
        worker.run(new EditQueue(
                "default",
                true,
                old -> old.options().equals(options) ? old : new QueueSettings(Replica.DEFAULTS, options, false)));
        worker.run(new PauseQueue("default", false));
        for (int round = 0; round < ROUNDS; round++) {
            List<NewJob> jobs = IntStream.range(0, KEYS)
                    .mapToObj(key -> Draft.job("job").key("key " + key).build())
                    .toList();
            worker.run(new SubmitBatch(new NewBatch(jobs, null), null));
            for (int left = worker.running.size(); left > 0; left--) {
                var unused = worker.finish(DONE);
            }
            worker.settle();
            clock.jump(Duration.ofMillis(50));
        }
        worker.run(new PauseQueue("default", true));
        while (!worker.running.isEmpty()) {
            var unused = worker.finish(DONE);
        }
        worker.settle();
    }

    @Test
    void whatIsDueOrWaitsIsFoundOnceTheFloorsAreInUse() {
        String url = Postgres.newDatabase();
        start(OpenStore.postgres(url), 1);
        try (Sql holder = new Sql(url);
                OpenStore listening = OpenStore.postgres(url)) {
            holder.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            listening.store().replicas().orElseThrow().listen(news -> {}, () -> {});
            for (int number = 0; number < 20; number++) {
                replica.run(queue("queue" + number % 2, 100));
                submit(Draft.job("job").queue("queue" + number % 2));
            }
            submit(Draft.job("later").delay(Duration.ofDays(1)));

            // Only with floors does it look no further than a few seconds.
            eventually()
                    .until(() -> listening
                            .store()
                            .read(tables -> tables.backlog().nextWake().await())
                            .isEmpty());

            Function<Tables, List<?>> overview = tables -> List.of(
                    tables.counts().all(),
                    tables.queues().all(),
                    Set.copyOf(tables.backlog().startable().await()),
                    tables.backlog().waitingSince(List.of("queue0", "queue1")));
            assertThat(listening.store().read(overview)).isEqualTo(store.read(overview));
        }
    }
}
