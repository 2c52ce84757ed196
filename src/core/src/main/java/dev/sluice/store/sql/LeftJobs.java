package dev.sluice.store.sql;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** What a store holds, in any format. It is counted without opening the store, so nothing is made, locked or migrated. */
public record LeftJobs(long all, long unfinished) {
    private static final LeftJobs NONE = new LeftJobs(0, 0);
    private static final String COUNT =
            "SELECT count(*), count(*) FILTER (WHERE state NOT IN ('succeeded', 'failed', 'cancelled')) FROM ";

    public static LeftJobs in(Path folder) throws SQLException {
        if (!SqlStore.isIn(folder) || new CopyMark(folder).isCopied()) {
            return NONE;
        }
        return count(SqliteDriver.of(folder), "SELECT 1 FROM sqlite_schema WHERE name = 'jobs'", "jobs");
    }

    public static LeftJobs in(DataSource postgres, PostgresOptions options) throws SQLException {
        String jobs = options.table("jobs");
        return count(postgres, "SELECT WHERE to_regclass('" + jobs + "') IS NOT NULL", jobs);
    }

    private static LeftJobs count(DataSource database, String exists, String table) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            if (!statement.executeQuery(exists).next()) {
                return NONE;
            }
            ResultSet counts = statement.executeQuery(COUNT + table);
            return counts.next() ? new LeftJobs(counts.getLong(1), counts.getLong(2)) : NONE;
        }
    }
}
