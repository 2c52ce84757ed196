package dev.sluice.store.sql;

import dev.sluice.store.TooMuch;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The statements that travel to PostgreSQL together. The driver keeps them prepared. */
final class RoundTrip {
    private interface Answer {
        void read(ResultSet rows) throws SQLException;
    }

    private final List<String> statements = new ArrayList<>();
    private final List<@Nullable Object> parameters = new ArrayList<>();
    private final Deque<Answer> answers = new ArrayDeque<>();

    /** How many rows its queries look up. */
    int rowsAsked;

    void add(String sql, @Nullable Object... values) {
        statements.add(sql);
        Collections.addAll(parameters, values);
    }

    /** What it gives is good only after {@link #send}. */
    <T> Supplier<List<T>> ask(String sql, Row.Reader<T> reader, @Nullable Object... values) {
        add(sql, values);
        List<T> found = new ArrayList<>();
        // It is thrown to whoever asked, since the other answers are still to be read.
        AtomicReference<@Nullable TooMuch> tooMuch = new AtomicReference<>();
        answers.add(rows -> {
            try {
                Session.readAll(rows, reader, found);
            } catch (TooMuch large) {
                tooMuch.set(large);
            }
        });
        return () -> {
            TooMuch large = tooMuch.get();
            if (large != null) {
                throw large;
            }
            return found;
        };
    }

    void send(Connection connection) {
        try (PreparedStatement all = connection.prepareStatement(String.join(";\n", statements))) {
            for (int i = 0; i < parameters.size(); i++) {
                PostgresArrays.bind(all, i + 1, parameters.get(i));
            }
            for (boolean hasRows = all.execute(); !answers.isEmpty(); hasRows = all.getMoreResults()) {
                if (hasRows) {
                    answers.remove().read(all.getResultSet());
                } else if (all.getUpdateCount() < 0) {
                    throw new IllegalStateException("a query gave no answer");
                }
            }
        } catch (SQLException failure) {
            throw PostgresErrors.translate(failure);
        } finally {
            // An answer that is still held would keep them.
            parameters.clear();
        }
    }
}
