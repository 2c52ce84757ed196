package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Postgres;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Sql;
import dev.sluice.blackbox.harness.Store;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Jobs that an application writes in its own transactions. */
class OutboxIT {
    private static final String INSERT = "INSERT INTO sluice.outbox (job) VALUES (?)";

    @AutoClose
    private static Service service;

    @AutoClose
    private static Sql application;

    @BeforeAll
    static void start() {
        String database = Postgres.newDatabase();
        service = withOutbox(database).start();
        application = new Sql(database);
    }

    @Test
    void onlyWhatCommitsBecomesAJob() {
        String queue = service.newQueue(Map.of());

        application.run("BEGIN");
        application.run(INSERT, job(queue, "undone"));
        application.run("ROLLBACK");
        application.run("INSERT INTO sluice.outbox (job) VALUES (?::jsonb)", job(queue, "café"));

        service.awaitCount(queue, "succeeded", 1);
        assertThat(keys(queue)).containsExactly("café");
    }

    @Test
    void aRowThatCommitsLateIsNotPassedOver() {
        String queue = service.newQueue(Map.of());
        application.run("BEGIN");
        application.run(INSERT, job(queue, "slow"));
        try (Sql other = application.another()) {
            other.run(INSERT, job(queue, "quick"));
        }
        service.awaitCount(queue, "succeeded", 1);

        application.run("COMMIT");

        service.awaitCount(queue, "succeeded", 2);
    }

    @Test
    void anInvalidRowStaysWithItsErrorUntilItIsMended() {
        String queue = service.newQueue(Map.of());
        List.of("{\"type\": ", "{\"type\": \"nothing\"}", job("missing", "a"), " ".repeat(2 << 20), job(queue, "valid"))
                .forEach(job -> application.run(INSERT, job));

        service.awaitCount(queue, "succeeded", 1);
        assertThat(application.run("SELECT error FROM sluice.outbox WHERE error IS NOT NULL ORDER BY id"))
                .satisfiesExactly(
                        error -> assertThat(error).contains("JSON"),
                        error -> assertThat(error).contains("nothing"),
                        error -> assertThat(error).contains("missing"),
                        error -> assertThat(error).contains("1 MiB"));

        application.run("UPDATE sluice.outbox SET job = ?, error = NULL WHERE error IS NOT NULL", job(queue, "mended"));
        service.awaitCount(queue, "succeeded", 5);
    }

    @Test
    void rowsWaitInOrderForAFullQueueAndHoldUpNoOthers() {
        String full = service.newQueue(Map.of("capacity", 100, "paused", true, "whenFull", "reject"));
        String free = service.newQueue(Map.of());
        insertNumbered(application, full, 1200);
        application.run(INSERT, job(free, "past"));

        service.awaitCount(free, "succeeded", 1);
        assertThat(service.count(full, "queued")).isEqualTo(100);
        assertThat(application.count("sluice.outbox WHERE waits_for = '" + full + "'"))
                .isEqualTo(1100);

        service.post("/v1/queues/" + full + "/resume").expect(200);
        service.awaitCount(full, "succeeded", 1200);
        assertThat(keys(full))
                .containsExactlyElementsOf(IntStream.range(0, 1200)
                        .mapToObj(i -> String.valueOf(1200 - i))
                        .toList());
    }

    @Test
    void aFullKeyHoldsUpOnlyItself() {
        String queue = service.newQueue(Map.of("keyCapacity", 1, "paused", true));
        List.of("busy", "busy", "busy", "idle").forEach(key -> application.run(INSERT, job(queue, key)));

        service.awaitCount(queue, "queued", 2);
        assertThat(keys(queue)).containsExactly("idle", "busy");

        service.post("/v1/queues/" + queue + "/resume").expect(200);
        service.awaitCount(queue, "succeeded", 4);
    }

    @Test
    void eachRowMakesOneJobAcrossReplicasAndAKill() {
        String database = Postgres.newDatabase();
        Setup setup = withOutbox(database);
        try (Service killed = setup.start();
                Service survivor = setup.start();
                Sql sql = new Sql(database)) {
            String queue = survivor.newQueue(Map.of("paused", true, "capacity", 20_000));
            insertNumbered(sql, queue, 10_000);
            eventually().until(() -> sql.count("sluice.jobs") > 0);

            killed.kill();

            eventually().until(() -> sql.count("sluice.outbox") == 0);
            assertThat(survivor.count(queue, "queued")).isEqualTo(10_000);
            assertThat(sql.count("(SELECT DISTINCT key FROM sluice.jobs) AS keys"))
                    .isEqualTo(10_000);
        }
    }

    private static Setup withOutbox(String database) {
        return Service.on(Store.SQLITE)
                .with("sluice.postgres.url", database)
                .with("sluice.postgres.schema", "sluice")
                .with("sluice.postgres.outbox", true);
    }

    private static void insertNumbered(Sql sql, String queue, int rows) {
        sql.run(
                "INSERT INTO sluice.outbox (job) SELECT format(?, n) FROM generate_series(1, ?) AS n",
                job(queue, "%s"),
                rows);
    }

    private static String job(String queue, String key) {
        return Json.job("report", Map.of("csv", "n\n1", "metrics", List.of("sum:n")))
                .put("queue", queue)
                .put("key", key)
                .toString();
    }

    /** Newest first. */
    private static List<String> keys(String queue) {
        return service.list("/v1/jobs?queue=" + queue).stream()
                .map(job -> job.path("key").asText())
                .toList();
    }
}
