package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Sql;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Jobs that an application writes in its own transactions. */
class OutboxIT {
    private static final String INSERT = "INSERT INTO sluice.outbox (job) VALUES (?)";
    private static final String NUMBERED =
            "INSERT INTO sluice.outbox (job) SELECT format(?, n) FROM generate_series(?, ?) AS n";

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
        eventually().untilAsserted(() -> {
            assertThat(service.log()).containsPattern("Row \\d+ of the outbox is invalid.*1 MiB");
            assertThat(service.get("/q/metrics").body()).contains("sluice_outbox_invalid_rows 4.0");
            assertThat(service.get("/").body()).contains("4 rows of the outbox are invalid", "JSON");
        });

        application.run("UPDATE sluice.outbox SET job = ?, error = NULL WHERE error IS NOT NULL", job(queue, "mended"));
        service.awaitCount(queue, "succeeded", 5);
        eventually().until(() -> service.get("/q/metrics").body().contains("sluice_outbox_invalid_rows 0.0"));
    }

    @Test
    void rowsRunInOrderOnceTheirQueueAndTypeExist() {
        String early = Json.job("early", Map.of())
                .put("queue", "late")
                .put("key", "%s")
                .toString();
        application.run(NUMBERED, early, 1, 700);
        eventually().until(() -> application.count("sluice.outbox WHERE waits_for = 'late'") == 700);
        service.put("/v1/queues/late", Map.of());
        eventually().until(() -> application.count("sluice.outbox WHERE waits_for = 'type:early'") == 700);

        service.put("/v1/types/early", Map.of());
        application.run(NUMBERED, early, 701, 710);

        service.awaitCount("late", "queued", 710);
        assertThat(keys("late")).containsExactlyElementsOf(downFrom(710));
    }

    @Test
    void rowsThatAnEarlierReleaseRejectedRunOnceTheirQueueOrTypeExists() {
        String database = Postgres.newDatabase();
        try (Service upgraded = withOutbox(database).start();
                Sql sql = new Sql(database)) {
            upgraded.put("/v1/types/resize", Map.of());
            upgraded.kill();
            sql.run("DROP INDEX sluice.outbox_rejected");
            String rejected = "INSERT INTO sluice.outbox (job, waits_for, error) VALUES (?, ?, ?)";
            sql.run(rejected, "{\"type\": \"resize\"}", "", "unknown type \"resize\"; the known ones are http");
            sql.run(rejected, job("mail", "a"), "mail/a", "unknown queue \"mail\"; the known ones are default");
            sql.run(rejected, job("default", "a"), "default", "the store would not take this job");

            upgraded.restart().put("/v1/queues/mail", Map.of());

            upgraded.awaitCount("default", "queued", 1);
            upgraded.awaitCount("mail", "succeeded", 1);
            assertThat(sql.run("SELECT error FROM sluice.outbox")).containsExactly("the store would not take this job");
        }
    }

    @Test
    void onlyTheRowsOfAKeyThatHasGainedRoomAreTriedAgain() {
        String queue = service.newQueue(Map.of("keyCapacity", 1, "paused", true));
        insertNumbered(application, queue, 1200);
        insertNumbered(application, queue, 1200);
        String waiting = "sluice.outbox WHERE waits_for LIKE '" + queue + "/%'";
        eventually().until(() -> application.count(waiting) == 1200);
        // A try locks its row, which leaves its transaction's number there.
        String lockers = "SELECT DISTINCT xmax::text FROM " + waiting + " AND waits_for NOT LIKE '%/99_' ORDER BY 1";
        List<String> before = application.run(lockers);

        String first = service.list("/v1/jobs?key=990&queue=" + queue)
                .get(0)
                .path("id")
                .asText();
        service.post("/v1/jobs/" + first + "/cancel").expect(200);
        eventually().until(() -> application.count(waiting) == 1199);
        service.put("/v1/queues/" + queue + "/keys/999", Map.of("capacity", 2)).expect(200);
        eventually().until(() -> application.count(waiting) == 1198);

        assertThat(application.run(lockers)).isEqualTo(before);
        application.run("DELETE FROM " + waiting);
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
        assertThat(keys(full)).containsExactlyElementsOf(downFrom(1200));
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
        sql.run(NUMBERED, job(queue, "%s"), 1, rows);
    }

    private static List<String> downFrom(int last) {
        return IntStream.range(0, last).mapToObj(i -> String.valueOf(last - i)).toList();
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
