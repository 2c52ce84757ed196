package dev.sluice.store.sql;

import dev.sluice.job.Json;
import dev.sluice.store.StoreUnavailableException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A borrowed connection with its prepared statements, for one thread. Times and durations are bound as milliseconds,
 * and a collection as a JSON array.
 */
final class Session implements AutoCloseable {

    interface Reader<T> {
        T read(Row row) throws SQLException;
    }

    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final Connection pooled;
    /** The driver's own connection: the pool's wrapper tracks every result set until the connection is given back. */
    private final Connection connection;

    private final Dialect dialect;

    Session(DataSource pool, Dialect dialect) {
        this.dialect = dialect;
        try {
            pooled = pool.getConnection();
            connection = pooled.unwrap(Connection.class);
        } catch (SQLException failure) {
            throw new StoreUnavailableException(failure);
        }
    }

    Dialect dialect() {
        return dialect;
    }

    Connection connection() {
        return connection;
    }

    <T> List<T> query(String sql, Reader<T> reader, @Nullable Object... parameters) {
        try (ResultSet rows = bound(sql, parameters).executeQuery()) {
            List<T> values = new ArrayList<>();
            while (rows.next()) {
                values.add(reader.read(new Row(rows)));
            }
            return values;
        } catch (SQLException failure) {
            throw translate(failure);
        }
    }

    <T> Optional<T> first(String sql, Reader<T> reader, @Nullable Object... parameters) {
        return query(sql, reader, parameters).stream().findFirst();
    }

    <K, V> Map<K, V> map(String sql, Reader<Map.Entry<K, V>> reader, @Nullable Object... parameters) {
        Map<K, V> map = new HashMap<>();
        query(sql, reader, parameters).forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        return map;
    }

    void update(String sql, @Nullable Object... parameters) {
        try {
            bound(sql, parameters).executeUpdate();
        } catch (SQLException failure) {
            throw translate(failure);
        }
    }

    /** Runs a statement once for each item, in one exchange with the database. */
    <T> void updateEach(String sql, Collection<T> items, Function<T, @Nullable Object[]> parameters) {
        if (items.isEmpty()) {
            return;
        }
        try {
            for (T item : items) {
                bound(sql, parameters.apply(item)).addBatch();
            }
            prepared(sql).executeBatch();
        } catch (SQLException failure) {
            throw translate(failure);
        }
    }

    /** From now on statements wait for {@link #commit}. */
    void useTransactions() {
        try {
            pooled.setAutoCommit(false);
        } catch (SQLException failure) {
            throw translate(failure);
        }
    }

    void commit() {
        try {
            connection.commit();
        } catch (SQLException failure) {
            throw translate(failure);
        }
    }

    /** Ends the connection itself, which rolls back whatever it has open. The pool makes a new one. */
    void discard() {
        try (pooled) {
            connection.close();
        } catch (SQLException alreadyBroken) {
            // It is being thrown away because something is wrong with it.
        }
    }

    /** Gives the connection back, and rolls back whatever it has open. */
    @Override
    public void close() {
        try (pooled) {
            for (PreparedStatement statement : statements.values()) {
                statement.close();
            }
            if (!connection.getAutoCommit()) {
                connection.rollback();
                pooled.setAutoCommit(true);
            }
        } catch (SQLException failure) {
            throw translate(failure);
        }
    }

    static @Nullable Object[] values(@Nullable Object... parameters) {
        return parameters;
    }

    private PreparedStatement prepared(String sql) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        return statement;
    }

    private PreparedStatement bound(String sql, @Nullable Object[] parameters) throws SQLException {
        PreparedStatement statement = prepared(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, storable(parameters[i]));
        }
        return statement;
    }

    private static @Nullable Object storable(@Nullable Object value) {
        if (value instanceof Instant time) {
            return time.toEpochMilli();
        } else if (value instanceof Duration duration) {
            return duration.toMillis();
        } else if (value instanceof Collection<?> items) {
            return Json.write(items).toString();
        }
        return value;
    }

    private RuntimeException translate(SQLException failure) {
        return dialect.isStatementFault(failure)
                ? new IllegalStateException("the database refused a statement", failure)
                : new StoreUnavailableException(failure);
    }
}
