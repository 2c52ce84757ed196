package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Sql;
import dev.sluice.testkit.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command {@code copy}. */
class CopyIT {
    private static final String AWKWARD = "tab\t line\n return\r slash\\N \\. é😀";
    private static final ObjectNode REPORT = Json.job("report", Map.of("csv", "n\n1\n2", "metrics", List.of("sum:n")));

    @TempDir
    private Path data;

    private final String database = Postgres.newDatabase();

    @Test
    void aStoppedStoreMovesWholeAndOnlyOnce() throws IOException {
        Map<String, JsonNode> reads = new LinkedHashMap<>();
        String kept;
        String newest;
        try (Service old = onFolder().start()) {
            kept = old.withHeader("Idempotency-Key", "kept").submit(REPORT);
            old.awaitFinal(kept);
            fill(old).forEach(path -> reads.put(path, old.get(path).expect(200).json()));
            newest = old.run(REPORT).path("id").asText();
            assertThat(copy().runToExit().log()).contains("cannot copy", "in use");
        }

        Setup.Exit exit = copy().runToExit();

        assertThat(exit.code()).as(exit.log()).isZero();
        assertThat(exit.log())
                .contains("5 jobs, 1 batches, 1 schedules and 1 idempotency keys")
                .hasLineCount(1);
        assertThat(copy().runToExit().log()).contains("not empty");
        try (Service moved = onFolder().with("sluice.postgres.url", database).start()) {
            assertThat(moved.log()).contains("Store: postgres");
            reads.forEach(
                    (path, then) -> assertThat(moved.get(path).json()).as(path).isEqualTo(then));
            assertThat(moved.withHeader("Idempotency-Key", "kept")
                            .post("/v1/jobs", REPORT)
                            .id())
                    .isEqualTo(kept);
            String next = moved.submit(REPORT);
            assertThat(Json.ids(moved.list("/v1/jobs"))).startsWith(next, newest);
            moved.post("/v1/queues/held/resume").expect(200);
            moved.awaitCount("held", "succeeded", 2);
        }

        Setup.Exit again = onFolder().runToExit();
        assertThat(again.code()).isNotZero();
        assertThat(again.log())
                .contains("would run twice", "delete " + data.resolve("copied-to-postgres"))
                .hasLineCount(1);
        Files.delete(data.resolve("copied-to-postgres"));
        try (Service asked = onFolder().start()) {
            assertThat(asked.state(kept)).isEqualTo("succeeded");
        }
    }

    @Test
    void anInterruptedCopyKeepsNothingAndCanBeRunAgain() throws IOException {
        Files.copy(Path.of("src/test/releases/1/sqlite.db"), data.resolve("sluice.db"));
        Service.on(Store.SQLITE).with("sluice.postgres.url", database).start().close();
        try (Sql sql = new Sql(database)) {
            sql.run("""
                    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
                        AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';
                    CREATE TRIGGER stall BEFORE INSERT ON receipts FOR EACH ROW EXECUTE FUNCTION stall()""");
            sql.run("SELECT pg_advisory_lock(7)");
            try (Service copying = copy().launch()) {
                eventually().until(() -> sql.count("pg_locks WHERE objid = 7 AND NOT granted") == 1);
                copying.kill();
            }
            sql.run("SELECT pg_advisory_unlock(7)");
            assertThat(sql.count("jobs")).isZero();
            assertThat(data).isDirectoryNotContaining("glob:**/cop*");

            assertThat(copy().runToExit().log()).contains("Copied 9 jobs");
        }
    }

    @Test
    void aCopyThatIsInterruptedAsItCommitsLeavesNoStartToGuess() throws IOException {
        Files.copy(Path.of("src/test/releases/1/sqlite.db"), data.resolve("sluice.db"));
        Service.on(Store.SQLITE).with("sluice.postgres.url", database).start().close();
        try (Sql sql = new Sql(database)) {
            sql.run("""
                    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
                        AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';
                    CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON receipts INITIALLY DEFERRED
                        FOR EACH ROW EXECUTE FUNCTION stall()""");
            sql.run("SELECT pg_advisory_lock(7)");
            try (Service copying = copy().launch()) {
                eventually().until(() -> sql.count("pg_locks WHERE objid = 7 AND NOT granted") == 1);
                copying.kill();
            }
            sql.run("SELECT pg_advisory_unlock(7)");

            eventually().until(() -> sql.count("jobs") == 9);
            assertThat(onFolder()
                            .with("sluice.postgres.url", database)
                            .runToExit()
                            .log())
                    .contains("cannot start", "interrupted as it committed");
        }
    }

    @Test
    void aFolderWithoutADatabaseIsNotTakenForAnEmptyStore() {
        Setup.Exit exit = copy().runToExit();

        assertThat(exit.code()).isNotZero();
        assertThat(exit.log()).contains("no database in", "sluice.data-dir").hasLineCount(1);
    }

    /** Gives the paths that show what it stored. */
    private static List<String> fill(Service service) {
        service.put("/v1/queues/held", Map.of("paused", true, "rate", 1000.1234567890123))
                .expect(200);
        service.put("/v1/types/email", Map.of("timeout", "7s")).expect(200);
        service.put("/v1/schedules/yearly", Map.of("cron", "0 0 1 1 *", "job", REPORT))
                .expect(200);
        ObjectNode email = Json.job("email", Map.of("text", AWKWARD.repeat(1000)))
                .put("delay", "1h")
                .put("key", "a\\b é");
        email.putObject("labels").put("order", "47\\11");
        String later = service.submit(email);
        ObjectNode second = REPORT.deepCopy().put("queue", "held").put("name", "second");
        second.putArray("after").add("first");
        String batch = service.post(
                        "/v1/batches",
                        Json.batch(
                                List.of(REPORT.deepCopy().put("queue", "held").put("name", "first"), second)))
                .expect(202)
                .id();
        return List.of(
                "/v1/jobs/" + later,
                "/v1/jobs?queue=held",
                "/v1/batches/" + batch,
                "/v1/types/email",
                "/v1/schedules/yearly");
    }

    private Setup onFolder() {
        return Service.on(Store.SQLITE).with("sluice.data-dir", data);
    }

    private Setup copy() {
        return onFolder().arguments("copy", "--to", database.replace("jdbc:postgresql:", "postgres:"));
    }
}
