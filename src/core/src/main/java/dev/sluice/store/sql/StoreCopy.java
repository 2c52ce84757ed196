package dev.sluice.store.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.SetupException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/**
 * Copies a SQLite store into PostgreSQL, in the transaction that makes the tables there. The two have the same tables
 * and columns, so it streams whatever it finds and needs no change when a migration adds one.
 */
public final class StoreCopy {
    private static final String TABLES = """
            SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'
                AND name NOT IN ('flyway_schema_history', 'sequence', 'replicas', 'marks')""";

    private static final int HEX_CHUNK = 8192;

    private final Path folder;

    public StoreCopy(Path folder) {
        this.folder = folder;
    }

    /** Says how many rows each table had. */
    public Map<String, Long> to(DataSource target, PostgresOptions options) {
        if (!SqlStore.isIn(folder)) {
            throw new SetupException("there is no database in " + folder + " (sluice.data-dir)");
        }
        Map<String, Long> rows = new LinkedHashMap<>();
        try (Sqlite source = Sqlite.open(folder, SqliteDriver.of(folder), InstantSource.system())) {
            Session from = source.connect();
            try {
                CopyMark mark = new CopyMark(folder);
                PostgresSetup.open(target, options, to -> {
                            copy(from, to, rows);
                            mark.committing();
                        })
                        .close();
                mark.committed();
            } finally {
                from.discard();
            }
        }
        return rows;
    }

    private static void copy(Session from, Session to, Map<String, Long> rows) {
        List<String> tables = from.query(TABLES, Row::text);
        to.update("LOCK TABLE " + String.join(", ", tables));
        for (String table : tables) {
            if (to.first("SELECT true FROM " + table + " LIMIT 1", Row::flag).isPresent()) {
                throw new SetupException(
                        "the target is not empty: it has rows in " + table + "; name another database or schema");
            }
        }
        for (String table : tables) {
            try {
                rows.put(table, copyTable(from, to, table));
            } catch (SQLException | IOException failure) {
                Throwable cause = failure.getCause() == null ? failure : failure.getCause();
                throw new SetupException("the table " + table + " failed, and nothing was kept: " + cause.getMessage());
            }
        }
        long lastSeq = from.query("SELECT last_seq FROM sequence", Row::number).get(0);
        to.query("SELECT setval('seqs', greatest(nextval('seqs'), ?))", Row::number, lastSeq);
    }

    private static long copyTable(Session from, Session to, String table) throws SQLException, IOException {
        List<String> columns = from.query("SELECT name FROM pragma_table_info(?)", Row::text, table);
        String names = String.join(", ", columns);
        PGConnection server = to.connection().unwrap(PGConnection.class);
        long count = 0;
        try (Statement statement = from.connection().createStatement();
                ResultSet rows = statement.executeQuery("SELECT " + names + " FROM " + table);
                Writer out = new BufferedWriter(new OutputStreamWriter(
                        new PGCopyOutputStream(server, "COPY " + table + " (" + names + ") FROM STDIN"), UTF_8))) {
            for (; rows.next(); count++) {
                for (int column = 1; column <= columns.size(); column++) {
                    write(rows.getObject(column), out);
                    out.write(column < columns.size() ? '\t' : '\n');
                }
            }
        }
        return count;
    }

    /** In the text format of COPY, which reads SQLite's 0 and 1 as booleans where it wants those. */
    private static void write(@Nullable Object value, Writer out) throws IOException {
        if (value == null) {
            out.write("\\N");
        } else if (value instanceof byte[] bytes) {
            out.write("\\\\x");
            for (int at = 0; at < bytes.length; at += HEX_CHUNK) {
                out.write(HexFormat.of().formatHex(bytes, at, Math.min(bytes.length, at + HEX_CHUNK)));
            }
        } else {
            out.write(value.toString()
                    .replace("\\", "\\\\")
                    .replace("\t", "\\t")
                    .replace("\n", "\\n")
                    .replace("\r", "\\r"));
        }
    }
}
