package dev.sluice.store.sql;

import dev.sluice.store.TooMuch;
import java.sql.SQLException;

/** Reads the rows of one query, whose first column is each row's size, until they are {@link TooMuch}. */
final class ReadBound<T> implements Row.Reader<T> {
    private final Row.Reader<T> reader;
    private final long most;
    private long bytes;
    private int rows;

    ReadBound(Row.Reader<T> reader, long most) {
        this.reader = reader;
        this.most = most;
    }

    /** PostgreSQL's driver holds a whole answer, so there the query has to end itself: one row past the bound. */
    String cut(String query) {
        return """
                SELECT * FROM (
                    SELECT *, sum(size) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) AS so_far FROM (%s) AS asked
                ) AS summed WHERE coalesce(so_far, 0) < %d""".formatted(query, most);
    }

    @Override
    public T read(Row row) throws SQLException {
        if (bytes >= most) {
            throw new TooMuch(rows);
        }
        bytes += row.number();
        rows++;
        return reader.read(row);
    }
}
