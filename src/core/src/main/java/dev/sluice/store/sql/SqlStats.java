package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.bytes;
import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Figures;
import dev.sluice.store.StatsTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class SqlStats extends SqlTable<StatsTable.Id, Figures> implements StatsTable {
    private static final int ROWS_AT_ONCE = 4000;

    private static final Statements<Id, Figures> SQL = new Statements<>(new Layout<Id, Figures>(
            "stats",
            List.of(
                    number("span", id -> id.span().length()),
                    number("began_at", Id::at),
                    text("queue", Id::queue),
                    text("type", Id::type)),
            row -> new Id(span(row.duration()), row.time(), row.text(), row.text()),
            List.of(),
            List.of(bytes("figures", Figures::encoded)),
            (id, row) -> Figures.decode(row.bytes())));

    SqlStats(Session session) {
        super(session, SQL, Use.READ_FIRST);
    }

    @Override
    public void read(
            Span span,
            Instant from,
            Instant to,
            @Nullable String queue,
            @Nullable String type,
            BiConsumer<Id, Figures> each) {
        String sql = SQL.select + """
            WHERE span = ? AND (span, began_at, queue, type) > (?, ?, ?, ?) AND began_at < ? AND ? IN ('', queue) AND ? IN ('', type)
            ORDER BY began_at, queue, type LIMIT ?""";
        for (Id last = new Id(span, from, "", ""); last != null; ) {
            List<Map.Entry<Id, Figures>> page = session.query(
                    sql,
                    SQL.layout::entry,
                    span.length(),
                    span.length(),
                    last.at(),
                    last.queue(),
                    last.type(),
                    to,
                    requireNonNullElse(queue, ""),
                    requireNonNullElse(type, ""),
                    ROWS_AT_ONCE);
            page.forEach(row -> each.accept(row.getKey(), row.getValue()));
            last = page.size() < ROWS_AT_ONCE
                    ? null
                    : page.get(ROWS_AT_ONCE - 1).getKey();
        }
    }

    @Override
    public void deleteBefore(Span span, Instant time) {
        session.update("DELETE FROM stats WHERE span = ? AND began_at < ?", span.length(), time);
    }

    private static Span span(Duration length) {
        return Stream.of(Span.values())
                .filter(span -> span.length().equals(length))
                .findFirst()
                .orElseThrow();
    }
}
