package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;

import dev.sluice.job.Counts;
import dev.sluice.job.Json;
import dev.sluice.store.Backlog.ReadyLine;
import dev.sluice.store.KeyTable;
import dev.sluice.store.LineId;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredKey.Control;
import java.util.List;

final class SqlKeys extends SqlTable<StoredKey.Id, StoredKey> implements KeyTable {
    static final Statements<StoredKey.Id, StoredKey> SQL = new Statements<>(new Layout<StoredKey.Id, StoredKey>(
            "keys",
            List.of(text("queue", StoredKey.Id::queue), text("key", StoredKey.Id::key)),
            row -> new StoredKey.Id(row.text(), row.text()),
            List.of(),
            List.of(
                    number("scheduled", key -> key.counts().scheduled()),
                    number("queued", key -> key.counts().queued()),
                    number("running", key -> key.counts().running()),
                    number("blocked", key -> key.counts().blocked()),
                    text(
                            "lines",
                            key -> key.lines().isEmpty()
                                    ? null
                                    : Json.write(key.lines()).toString()),
                    text(
                            "control",
                            key -> key.control().equals(Control.NONE)
                                    ? null
                                    : Json.write(key.control()).toString()),
                    number("wake_at", StoredKey::wakeAt)),
            (id, row) -> new StoredKey(
                    id,
                    new Counts(row.number(), row.number(), row.number(), 0, 0, 0, row.number()),
                    List.of(row.jsonOr(new StoredKey.Line[0], StoredKey.Line[].class)),
                    row.jsonOr(Control.NONE, Control.class),
                    row.timeOrNull())));

    /** The rank is the priority's negative, so that one ascending index gives the order. */
    static final Statements<ReadyLine, ReadyLine> READY = new Statements<>(Layout.<ReadyLine>ofKeys(
            "ready",
            List.of(
                    text("queue", line -> line.id().key().queue()),
                    text("key", line -> line.id().key().key()),
                    text("pool", line -> line.id().pool()),
                    number("rank", line -> -line.id().priority()),
                    number("turn", ReadyLine::turn)),
            row -> new ReadyLine(
                    new LineId(new StoredKey.Id(row.text(), row.text()), row.text(), -row.integer()), row.number())));

    SqlKeys(Session session) {
        super(session, SQL, Use.HOT);
    }

    @Override
    public List<StoredKey> list(String queue, String after, int limit) {
        return session.query(
                SQL.select + "WHERE queue = ? AND key > ? ORDER BY key LIMIT ?",
                SQL.layout::value,
                queue,
                after,
                limit);
    }

    @Override
    public void wakeAll(String queue) {
        session.update("UPDATE keys SET wake_at = 0 WHERE queue = ?", queue);
        forgetAll();
    }

    /** With no unfinished job, a queue has no ready line. */
    @Override
    public void deleteAll(String queue) {
        session.update("DELETE FROM keys WHERE queue = ?", queue);
        forgetAll();
    }

    @Override
    void store(List<Change<StoredKey.Id, StoredKey>> changes) {
        super.store(changes);
        derive(READY, changes, StoredKey::readyLines);
    }
}
