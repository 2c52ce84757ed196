package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.PgBouncer;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Sql;
import dev.sluice.testkit.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL as people run it. */
class HostedPostgresIT {
    private static final ObjectNode REPORT = Json.job("report", Map.of("csv", "n\n1\n2", "metrics", List.of("sum:n")));

    @TempDir
    private Path data;

    @Test
    void aHostsUrlIsEnoughAndASchemaNeedsNoMoreRightsThanItsOwn() {
        String database = Postgres.newDatabase();
        Sql.once(database, """
                CREATE TABLE jobs (title text); INSERT INTO jobs VALUES ('baker');
                CREATE ROLE guarded LOGIN PASSWORD 'p@ss/w+rd %é$$\\$'; CREATE SCHEMA work AUTHORIZATION guarded""");
        String url = database.replace("jdbc:postgresql://", "postgres://guarded:p%40ss%2Fw+rd%20%25%C3%A9$$\\$@")
                .replace("user=sluice", "sslmode=prefer");

        try (Service service = Service.on(Store.SQLITE)
                        .env("SLUICE_POSTGRES_URL", url)
                        .env("SLUICE_POSTGRES_SCHEMA", "work")
                        .start();
                Sql sql = new Sql(database)) {
            service.awaitState(service.submit(REPORT), "succeeded");

            assertThat(sql.count("work.jobs")).isOne();
            assertThat(sql.run("SELECT title FROM jobs")).containsExactly("baker");
            assertThat(service.log()).contains("Store: postgres").doesNotContain("p%40ss", "p@ss");
        }
    }

    @Test
    void aUrlDoesNotAbandonTheDataFolder() throws IOException {
        Files.copy(Path.of("src/test/releases/1/sqlite.db"), data.resolve("sluice.db"));

        try (Service service = Service.on(Store.SQLITE)
                .with("sluice.data-dir", data)
                .with("sluice.postgres.url", Postgres.newDatabase())
                .start()) {
            service.get("/v1/queues/held").expect(200);
            assertThat(service.log()).contains("sluice.postgres.url is not used", "copy");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"CREATE TABLE orders (id int)", "CREATE TABLE flyway_schema_history AS SELECT '7' AS version"})
    void anotherApplicationsTablesCallForASchema(String tables) {
        String database = Postgres.newDatabase();
        Sql.once(database, tables);

        Setup.Exit exit = on(database).runToExit();

        assertThat(exit.code()).isNotZero();
        assertThat(exit.log())
                .contains("not Sluice's", "sluice.postgres.schema")
                .hasLineCount(1);
    }

    @Test
    void aWrongUrlIsRefusedWithoutItsPassword() {
        Setup.Exit exit = on("postgres://me:hunter/2@127.0.0.1/jobs").runToExit();

        assertThat(exit.log())
                .contains("percent-encoded")
                .doesNotContain("hunter")
                .hasLineCount(1);
    }

    @Test
    void replicasWorkBehindAPoolerAndLeaveNothingOnItsConnections() {
        String database = Postgres.newDatabase();
        Sql.once(database, "CREATE TABLE orders (id int)");
        try (PgBouncer pooler = new PgBouncer()) {
            Setup setup = on(pooler.url(database))
                    .with("sluice.postgres.schema", "sluice")
                    .with("sluice.postgres.outbox", true);
            try (Service one = setup.launch();
                    Service other = setup.launch();
                    Sql application = new Sql(pooler.url(database) + "&prepareThreshold=0")) {
                workTogether(one.awaitReady(), other.awaitReady(), application, "sluice.outbox");

                for (int i = 0; i < 20; i++) {
                    assertThat(application.run("""
                            SELECT name FROM pg_settings WHERE source = 'session' AND name IN ('search_path', 'statement_timeout')
                            UNION ALL SELECT name FROM pg_prepared_statements
                            UNION ALL SELECT pg_listening_channels()
                            UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()""")).isEmpty();
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"repeatable read", "serializable"})
    void neitherTheDefaultIsolationNorAPublicationMatters(String isolation) {
        String database = Postgres.newDatabase();
        Sql.once(database, "CREATE PUBLICATION everything FOR ALL TABLES");
        Sql.once(database, """
                DO $$ BEGIN EXECUTE format(
                    'ALTER DATABASE %%I SET default_transaction_isolation = %%L', current_database(), '%s'); END $$""".formatted(isolation));
        Setup setup = on(database).with("sluice.postgres.outbox", true);

        try (Service one = setup.launch();
                Service other = setup.launch();
                Sql sql = new Sql(database)) {
            workTogether(one.awaitReady(), other.awaitReady(), sql, "outbox");

            assertThat(sql.run("""
                    SELECT tablename FROM pg_publication_tables WHERE NOT EXISTS (
                        SELECT FROM pg_index WHERE indrelid = to_regclass(tablename::text) AND indisprimary)""")).isEmpty();
        }
    }

    @Test
    void aStandbyIsNotReadyAndTwoHostsFollowThePrimary() {
        try (Postgres primary = Postgres.own();
                Postgres standby = primary.standby();
                Service service = on("postgres://sluice@" + standby.address() + "," + primary.address() + "/postgres")
                        .start();
                Sql copy = new Sql(standby.url("postgres"))) {
            String before = service.run(REPORT).path("id").asText();
            eventually().ignoreExceptions().until(() -> copy.count("jobs WHERE state = 'succeeded'") == 1);

            try (Service misled = on(standby.url("postgres")).launch()) {
                eventually().until(() -> misled.log().contains("Dashboard:") || !misled.isAlive());
                assertThat(misled.log()).contains("is a standby");
                misled.get("/q/health/ready").expect(503);

                primary.stop();
                eventually().until(() -> !service.isReady());
                standby.promote();

                misled.awaitReady();
            }
            service.awaitReady().awaitState(service.submit(REPORT), "succeeded");
            assertThat(service.state(before)).isEqualTo("succeeded");
        }
    }

    private static Setup on(String url) {
        return Service.on(Store.SQLITE).with("sluice.postgres.url", url);
    }

    private static void workTogether(Service one, Service other, Sql application, String outbox) {
        application.run("INSERT INTO " + outbox + " (job) SELECT ? FROM generate_series(1, 20)", REPORT.toString());
        IntStream.range(0, 60)
                .mapToObj(i -> (i % 2 == 0 ? one : other)
                        .withHeader("Idempotency-Key", "key" + i)
                        .sendAsync("POST", "/v1/jobs", REPORT))
                .toList()
                .forEach(answer -> answer.join().expect(202));

        one.awaitCount("default", "succeeded", 80);
        assertThat(one.log() + other.log()).doesNotContain("ERROR");
    }
}
