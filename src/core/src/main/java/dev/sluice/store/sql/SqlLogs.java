package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.bytes;
import static dev.sluice.store.sql.Layout.number;

import dev.sluice.job.json.RawJson;
import dev.sluice.store.LogTable;
import java.util.Collection;
import java.util.List;

final class SqlLogs extends SqlTable<LogTable.Id, LogTable.Chunk> implements LogTable {
    private static final Statements<Id, Chunk> SQL = new Statements<>(new Layout<Id, Chunk>(
            "logs",
            List.of(number("job", Id::job), number("last_line", Id::lastLine)),
            row -> new Id(row.number(), row.number()),
            List.of(),
            List.of(
                    number("end_byte", Chunk::endByte),
                    number("attempt", Chunk::attempt),
                    bytes("lines", chunk -> chunk.lines().bytes())),
            (id, row) -> new Chunk(id, row.number(), row.integer(), new RawJson(row.bytes()))));

    SqlLogs(Session session) {
        super(session, SQL, Use.BLIND);
    }

    @Override
    public List<Chunk> after(long job, long line) {
        return session.query(
                SQL.select + "WHERE job = ? AND last_line > ? ORDER BY last_line", SQL.layout::value, job, line);
    }

    @Override
    public void trim(List<Outgrown> old) {
        session.deleteEach(
                "logs",
                "job = ? AND (last_line <= ? OR end_byte <= ?)",
                Session.each(old, each -> Session.values(each.job(), each.line(), each.endByte())));
    }

    @Override
    public void deleteFor(Collection<Long> jobs) {
        deleteUnder(jobs);
    }
}
