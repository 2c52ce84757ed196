package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.bytes;
import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;

import dev.sluice.job.Signal;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.SignalTable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

final class SqlSignals extends SqlTable<Signal.Id, Signal> implements SignalTable {
    private static final Statements<Signal.Id, Signal> SQL = new Statements<>(new Layout<Signal.Id, Signal>(
            "signals",
            List.of(number("job", Signal.Id::job), number("number", Signal.Id::number)),
            row -> new Signal.Id(row.number(), row.number()),
            List.of(),
            List.of(
                    text("name", Signal::name),
                    bytes("value", signal -> signal.value().bytes()),
                    number("sent_at", Signal::sentAt)),
            (id, row) -> new Signal(id, row.text(), new RawJson(row.bytes()), row.time())));

    SqlSignals(Session session) {
        super(session, SQL, Use.READ_FIRST);
    }

    @Override
    public Optional<Signal> first(long job, List<String> names) {
        return session.first(
                SQL.select + "WHERE job = ? AND name IN (?" + ", ?".repeat(names.size() - 1)
                        + ") ORDER BY number LIMIT 1",
                SQL.layout::value,
                Stream.concat(Stream.of(job), names.stream()).toArray());
    }

    @Override
    public void deleteFor(Collection<Long> jobs) {
        deleteUnder(jobs);
    }
}
