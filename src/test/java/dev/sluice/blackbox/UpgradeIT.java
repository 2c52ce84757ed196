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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release stored opens whole. The databases are in {@code src/test/releases}, and are never rewritten. */
class UpgradeIT {

    private static final Path RELEASES = Path.of("src/test/releases");
    private static final String FIRST_SUBMIT = """
            {"type": "report", "input": {"csv": "n\\n0.1\\n0.2", "metrics": ["sum:n"]}}""";

    @TempDir
    private Path data;

    private String database;

    static Stream<Arguments> releases() throws IOException {
        try (Stream<Path> files = Files.list(RELEASES)) {
            return files
                    .filter(Files::isDirectory)
                    .flatMap(release ->
                            Stream.of(Arguments.of(release, Store.SQLITE), Arguments.of(release, Store.POSTGRES)))
                    .toList()
                    .stream();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void everythingReadsAsItDidAndTheWorkGoesOn(Path release, Store store) throws IOException {
        JsonNode reads =
                Json.parse(Files.readString(release.resolve(store == Store.SQLITE ? "sqlite.json" : "postgres.json")));
        assertThat(reads).isNotEmpty();
        try (Service service = restored(release, store).start()) {
            reads.properties()
                    .forEach(read -> assertKept(
                            read.getKey(),
                            read.getValue(),
                            service.get(read.getKey()).expect(200).json()));

            for (JsonNode batch : service.list("/v1/batches")) {
                assertThat(service.list("/v1/jobs?batch=" + batch.path("id").asText()))
                        .hasSize(batch.path("total").asInt());
            }

            for (JsonNode job : service.list("/v1/jobs")) {
                Stream.of("schedule", "parent", "unique")
                        .filter(job::hasNonNull)
                        .forEach(filter -> assertThat(service.list("/v1/jobs?" + filter + "="
                                        + job.get(filter).asText()))
                                .contains(job));
            }

            assertThat(service.list("/v1/jobs?schedule=nightly")).hasSize(1);

            String replayed = service.withHeader("Idempotency-Key", "kept")
                    .post("/v1/jobs", FIRST_SUBMIT)
                    .id();
            assertThat(reads.has("/v1/jobs/" + replayed)).isTrue();

            service.post("/v1/queues/held/resume").expect(200);
            service.awaitCount("held", "succeeded", 3);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void databaseOfANewerVersionIsRefused(Store store) throws IOException {
        Setup setup = restored(RELEASES.resolve("1"), store);
        execute("""
                INSERT INTO flyway_schema_history (
                    installed_rank, version, description, type, script, checksum, installed_by, execution_time, success)
                VALUES (9999, '9999', 'later', 'SQL', 'V9999__later.sql', 1, 'sluice', 1, TRUE)""");

        Setup.Exit exit = setup.runToExit();

        assertThat(exit.code()).isNotZero();
        assertThat(exit.log()).contains("newer version").hasLineCount(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void jobsThatAKilledProcessLeftRunningAreRecovered(Store store) throws IOException {
        Setup setup = restored(RELEASES.resolve("1/killed"), store).with("sluice.commands.nap", "true");
        if (store == Store.POSTGRES) {
            execute("CREATE PUBLICATION everything FOR ALL TABLES; UPDATE leases SET until = 0");
        }

        try (Service service = setup.start()) {
            service.awaitCount("default", "succeeded", 2);

            assertThat(service.list("/v1/jobs?state=failed"))
                    .singleElement()
                    .satisfies(onlyAttempt ->
                            assertThat(onlyAttempt.path("error").asText()).contains("lost"));
            assertThat(service.count("default", "queued", "running")).isZero();
        }
    }

    /** They stand for the jobs of a type that only a newer replica has a handler for. */
    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void jobsOfATypeWithNoHandlerHereAreLeftForWhoeverClaimsIt(Store store) throws IOException {
        Setup setup = restored(RELEASES.resolve("2"), store);
        execute("UPDATE jobs SET type = 'newer' WHERE queue = 'held'");
        execute("UPDATE counts SET type = 'newer' WHERE queue = 'held'");

        try (Service service = setup.start()) {
            service.post("/v1/queues/held/resume").expect(200);
            service.run(((ObjectNode) Json.parse(FIRST_SUBMIT)).put("queue", "held"));

            JsonNode claimed = service.post(
                            "/v1/claims", "{\"worker\": \"w\", \"types\": [\"newer\"], \"wait\": \"1m\"}")
                    .expect(200)
                    .json();

            assertThat(claimed.at("/items/0/attempt").asInt()).isEqualTo(1);
            assertThat(service.count("held", "failed", "scheduled")).isZero();
        }
    }

    /** The server finds the deadlock only after longer than the service waits for any other statement. */
    @Test
    void migrationOutlastsADeadlockWithAnOldReplicasRead() throws IOException {
        Setup setup = restored(RELEASES.resolve("1"), Store.POSTGRES)
                .with("sluice.postgres.url", database + "&options=-c%20deadlock_timeout=6s");
        try (Sql old = new Sql(database)) {
            old.run("SET deadlock_timeout = '1h'");
            old.run("BEGIN");
            old.count("batches");
            try (Service service = setup.launch()) {
                eventually()
                        .until(() -> old.count("pg_locks WHERE relation = 'batches'::regclass AND NOT granted") > 0);
                assertThat(old.count("jobs")).isPositive();
                old.run("COMMIT");

                service.awaitReady().get("/v1/queues/held").expect(200);
            }
        }
    }

    private Setup restored(Path release, Store store) throws IOException {
        Setup setup = Service.on(store)
                .with("sluice.retention.succeeded", "36500d")
                .with("sluice.retention.failed", "36500d");
        if (store == Store.SQLITE) {
            database = "jdbc:sqlite:" + Files.copy(release.resolve("sqlite.db"), data.resolve("sluice.db"));
            return setup.with("sluice.data-dir", data);
        }
        database = Postgres.newDatabase();
        execute(Files.readString(release.resolve("postgres.sql")));
        return setup.with("sluice.postgres.url", database);
    }

    private void execute(String sql) {
        Sql.once(database, sql);
    }

    /** A later version may add fields. */
    private static void assertKept(String place, JsonNode then, JsonNode now) {
        if (then.isObject()) {
            then.properties()
                    .forEach(field ->
                            assertKept(place + "." + field.getKey(), field.getValue(), now.path(field.getKey())));
        } else if (then.isArray()) {
            assertThat(now).as(place).hasSameSizeAs(then);
            for (int i = 0; i < then.size(); i++) {
                assertKept(place + "[" + i + "]", then.get(i), now.get(i));
            }
        } else if (then.isNumber()) {
            assertThat(now.decimalValue()).as(place).isEqualByComparingTo(then.decimalValue());
        } else {
            assertThat(now).as(place).isEqualTo(then);
        }
    }
}
