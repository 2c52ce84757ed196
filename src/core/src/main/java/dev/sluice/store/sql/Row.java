package dev.sluice.store.sql;

import dev.sluice.job.Counts;
import dev.sluice.job.json.Json;
import dev.sluice.store.Finished;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of a result, read from left to right: each call takes the next column. */
final class Row {
    interface Reader<T> {
        T read(Row row) throws SQLException;
    }

    private final ResultSet rows;
    private int column;

    Row(ResultSet rows) {
        this.rows = rows;
    }

    void skip() {
        column++;
    }

    String text() throws SQLException {
        return rows.getString(++column);
    }

    @Nullable
    String textOrNull() throws SQLException {
        return rows.getString(++column);
    }

    byte[] bytes() throws SQLException {
        return rows.getBytes(++column);
    }

    byte @Nullable [] bytesOrNull() throws SQLException {
        return rows.getBytes(++column);
    }

    boolean flag() throws SQLException {
        return rows.getBoolean(++column);
    }

    int integer() throws SQLException {
        return rows.getInt(++column);
    }

    long number() throws SQLException {
        return rows.getLong(++column);
    }

    @Nullable
    Long numberOrNull() throws SQLException {
        long value = number();
        return value == 0 && rows.wasNull() ? null : value;
    }

    @Nullable
    Double decimalOrNull() throws SQLException {
        double value = rows.getDouble(++column);
        return rows.wasNull() ? null : value;
    }

    Instant time() throws SQLException {
        return Instant.ofEpochMilli(number());
    }

    @Nullable
    Instant timeOrNull() throws SQLException {
        Long millis = numberOrNull();
        return millis == null ? null : Instant.ofEpochMilli(millis);
    }

    Duration duration() throws SQLException {
        return Duration.ofMillis(number());
    }

    @Nullable
    Duration durationOrNull() throws SQLException {
        Long millis = numberOrNull();
        return millis == null ? null : Duration.ofMillis(millis);
    }

    @Nullable
    Integer integerOrNull() throws SQLException {
        Long value = numberOrNull();
        return value == null ? null : value.intValue();
    }

    /** Names with commas between them, which no name can hold. */
    List<String> names() throws SQLException {
        String names = text();
        return names.isEmpty() ? List.of() : List.of(names.split(",", -1));
    }

    Finished finished() throws SQLException {
        return new Finished(number(), text(), time());
    }

    /** Takes a column for each state. */
    Counts counts() throws SQLException {
        return new Counts(number(), number(), number(), number(), number(), number(), number(), number());
    }

    static <T> T json(String json, Class<T> type) {
        try {
            return Json.MAPPER.readValue(json, type);
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }
}
