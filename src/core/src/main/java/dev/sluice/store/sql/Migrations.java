package dev.sluice.store.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.job.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/**
 * Brings a database to today's format in its session's open transaction, or says in one line why it cannot. The history is
 * in Flyway's table and form, which released databases have. Flyway itself is not used: on an application's class path,
 * Spring Boot would run it against the application's own schema.
 *
 * @param folder that of the database's scripts
 * @param database what a message calls it
 */
record Migrations(Session session, String folder, String database) {
    /** Both databases have these. They are listed, since a native image cannot look through its class path. */
    static final List<String> SCRIPTS = List.of(
            "V1__create_tables.sql",
            "V2__workers_order_and_workflows.sql",
            "V3__histories_and_unique_names.sql",
            "V4__claims_by_type.sql",
            "V5__versions_and_floors.sql",
            "V6__durable_functions.sql",
            "V7__logs_and_stats.sql");

    static final String HISTORY = "flyway_schema_history";

    private static final String CREATE_HISTORY = """
            CREATE TABLE flyway_schema_history (
                installed_rank INT NOT NULL PRIMARY KEY,
                version        VARCHAR(50),
                description    VARCHAR(200) NOT NULL,
                type           VARCHAR(20) NOT NULL,
                script         VARCHAR(1000) NOT NULL,
                checksum       INT,
                installed_by   VARCHAR(100) NOT NULL,
                installed_on   TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
                execution_time INT NOT NULL,
                success        BOOLEAN NOT NULL)""";

    private static final String RECORD = """
            INSERT INTO flyway_schema_history
                (installed_rank, version, description, type, script, checksum, installed_by, execution_time, success)
            SELECT coalesce(max(installed_rank), 0) + 1, ?, ?, 'SQL', ?, ?, 'sluice', 0, TRUE FROM flyway_schema_history""";

    static SetupException cannotOpen(String database, Exception failure) {
        Throwable cause = failure;
        while (!(cause instanceof SQLException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        String reason =
                String.valueOf(cause.getMessage()).strip().lines().findFirst().orElse("");
        return new SetupException("cannot open " + database + ": " + reason);
    }

    void createHistory() {
        session.update(CREATE_HISTORY);
    }

    /** The number of scripts that have run. */
    int format() {
        Map<String, Integer> checksums = session
                .query(
                        "SELECT version, checksum FROM flyway_schema_history WHERE version IS NOT NULL",
                        row -> Map.entry(row.text(), row.integer()))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        for (int version = 1; version <= checksums.size(); version++) {
            Integer stored = checksums.get(Integer.toString(version));
            if (stored == null || version > SCRIPTS.size()) {
                throw new SetupException(
                        database + " was written by a newer version of Sluice; run that version, or restore a backup");
            }
            if (stored != checksum(text(version))) {
                throw new SetupException(database + " was written by a build of Sluice that has another "
                        + SCRIPTS.get(version - 1) + "; run that build, or restore a backup");
            }
        }
        return checksums.size();
    }

    void upgrade() {
        for (int version = format() + 1; version <= SCRIPTS.size(); version++) {
            String text = text(version);
            session.runScript(text);
            String description = SCRIPTS.get(version - 1).replaceAll("^V\\d+__|\\.sql$", "");
            session.update(
                    RECORD, Integer.toString(version), description.replace('_', ' '), path(version), checksum(text));
        }
    }

    private String path(int version) {
        return "db/" + folder + "/" + SCRIPTS.get(version - 1);
    }

    private String text(int version) {
        try (InputStream script = requireNonNull(Migrations.class.getResourceAsStream("/" + path(version)))) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static int checksum(String script) {
        CRC32 sum = new CRC32();
        script.lines().forEach(line -> sum.update(line.getBytes(UTF_8)));
        return (int) sum.getValue();
    }
}
