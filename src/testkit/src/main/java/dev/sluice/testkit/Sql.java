package dev.sluice.testkit;

import static dev.sluice.testkit.Host.unchecked;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A connection of a test's own, as an application or an operator has one. */
public final class Sql implements AutoCloseable {
    private final String url;
    private final Connection connection;

    public Sql(String jdbcUrl) {
        url = jdbcUrl;
        connection = unchecked(() -> DriverManager.getConnection(jdbcUrl));
    }

    public Sql another() {
        return new Sql(url);
    }

    public static void once(String jdbcUrl, String statements) {
        try (Sql sql = new Sql(jdbcUrl)) {
            sql.run(statements);
        }
    }

    /** Gives the first column of each row, if there are rows. */
    public List<String> run(String statement, Object... values) {
        return unchecked(() -> {
            try (PreparedStatement prepared = connection.prepareStatement(statement)) {
                for (int i = 0; i < values.length; i++) {
                    prepared.setObject(i + 1, values[i]);
                }
                List<String> column = new ArrayList<>();
                if (prepared.execute()) {
                    for (var rows = prepared.getResultSet(); rows.next(); ) {
                        column.add(rows.getString(1));
                    }
                }
                return column;
            }
        });
    }

    public long count(String from) {
        return Long.parseLong(run("SELECT count(*) FROM " + from).get(0));
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
