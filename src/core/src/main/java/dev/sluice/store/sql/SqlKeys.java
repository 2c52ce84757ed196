package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JavaType;
import dev.sluice.job.Counts;
import dev.sluice.job.JobSpec;
import dev.sluice.job.State;
import dev.sluice.job.Times;
import dev.sluice.job.json.Json;
import dev.sluice.store.Backlog.ReadyLine;
import dev.sluice.store.KeyTable;
import dev.sluice.store.LineId;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredKey.Control;
import dev.sluice.store.StoredKey.Line;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class SqlKeys extends CachedTable<StoredKey.Id, StoredKey> implements KeyTable {
    static final Statements<StoredKey.Id, StoredKey> SQL = new Statements<>(
            new Layout<StoredKey.Id, StoredKey>(
                    "keys",
                    List.of(text("queue", StoredKey.Id::queue), text("key", StoredKey.Id::key)),
                    row -> new StoredKey.Id(row.text(), row.text()),
                    List.of(),
                    List.of(
                            number("scheduled", key -> key.counts().scheduled()),
                            number("queued", key -> key.counts().queued()),
                            number("running", key -> key.counts().running()),
                            number("blocked", key -> key.counts().blocked()),
                            number("suspended", key -> key.counts().suspended()),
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
                            number("wake_at", StoredKey::wakeAt),
                            number("floor", StoredKey::floor)),
                    (id, row) -> new StoredKey(
                            id,
                            new Counts(row.number(), row.number(), row.number(), 0, 0, 0, row.number(), row.number()),
                            lines(row.textOrNull()),
                            control(id, row.textOrNull()),
                            row.timeOrNull(),
                            row.number())),
            Statements.Changes.OFTEN);

    private static final JavaType LINES = Json.MAPPER.getTypeFactory().constructCollectionType(List.class, Line.class);

    /** The rank is the priority's negative, so that one ascending index gives the order. */
    static final Statements<ReadyLine, ReadyLine> READY = new Statements<>(Layout.<ReadyLine>ofKeys(
            "ready",
            List.of(
                    text("queue", line -> line.id().key().queue()),
                    text("key", line -> line.id().key().key()),
                    text("type", line -> line.id().type()),
                    number("rank", line -> -line.id().priority()),
                    number("turn", ReadyLine::turn)),
            row -> new ReadyLine(
                    new LineId(new StoredKey.Id(row.text(), row.text()), row.text(), -row.integer()), row.number())));

    SqlKeys(Session session) {
        super(session, SQL);
    }

    @Override
    String lockOf(StoredKey.Id id, @Nullable StoredKey row) {
        return id.queue();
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

    /** The pattern spares reading the keys that remember only their rate. A damaged text does not match it, and so is read. */
    @Override
    public List<StoredKey> suspects(List<Search> searches, int each) {
        String sql = SQL.select + """
                WHERE queue = ? AND key > ? AND (blocked + scheduled + queued + running >= ?
                    OR control NOT LIKE '{"limits":{},"paused":false,"failedJob":null,"failures":0,%' OR control LIKE '%"damage"%')
                ORDER BY key LIMIT ?""";
        return session.askEach(
                        sql,
                        SQL.layout::value,
                        Session.each(
                                searches,
                                search -> Session.values(search.queue(), search.after(), search.capacity(), each)))
                .await();
    }

    @Override
    public void wakeAll(String queue, Instant now) {
        session.update("UPDATE keys SET wake_at = ? WHERE queue = ?", now, queue);
        forgetAll(queue);
    }

    @Override
    public StoredKey recount(StoredKey damaged) {
        record Some(State state, String type, int priority, long jobs) {}
        StoredKey.Id id = damaged.id();
        session.update("DELETE FROM ready WHERE queue = ? AND key = ?", id.queue(), id.key());
        session.insertEach(READY, Session.each(damaged.readyLines(), READY.layout::keyOf), "");
        Counts counts = Counts.NONE;
        List<Line> lines = new ArrayList<>();
        for (Some some : session.query(
                """
                SELECT state, type, priority, count(*) FROM (
                    SELECT state, type, priority FROM jobs
                    WHERE state <> 'running' AND state IN ('blocked', 'scheduled', 'queued', 'suspended') AND queue = ? AND key = ?
                    UNION ALL
                    SELECT state, type, priority FROM jobs WHERE state = 'running' AND queue = ? AND key = ?) AS unfinished
                GROUP BY state, type, priority""",
                row -> new Some(State.of(row.text()), row.text(), row.integer(), row.number()),
                id.queue(),
                id.key(),
                id.queue(),
                id.key())) {
            counts = counts.plus(some.state(), some.jobs());
            if (some.state() == State.QUEUED) {
                lines.add(new Line(some.type(), some.priority(), some.jobs(), 0, false, null));
            }
        }
        return new StoredKey(id, counts, lines, damaged.control(), damaged.wakeAt(), 0);
    }

    /** With no unfinished job, a queue has no ready line. */
    @Override
    public void deleteAll(String queue) {
        session.update("DELETE FROM keys WHERE queue = ?", queue);
        forgetAll(queue);
    }

    @Override
    public void write(List<Change<StoredKey.Id, StoredKey>> changes) {
        super.write(changes);
        SqlTable.derive(session, READY, changes, StoredKey::readyLines);
    }

    private static List<Line> lines(@Nullable String json) {
        try {
            List<Line> lines = json == null ? List.of() : Json.read(json.getBytes(UTF_8), LINES, "lines");
            Set<List<?>> places = new HashSet<>();
            return lines.stream()
                            .allMatch(line -> line.queued() > 0 && places.add(List.of(line.type(), line.priority())))
                    ? lines
                    : List.of();
        } catch (RuntimeException unreadable) {
            // They no longer add up, so the next commit that meets the key has them counted again.
            return List.of();
        }
    }

    /** The jobs without a key have no settings to lose. */
    private static Control control(StoredKey.Id id, @Nullable String json) {
        if (json == null || id.key().equals(JobSpec.KEYLESS)) {
            return Control.NONE;
        }
        return Damage.parse(
                () -> checked(Row.json(json, Control.class)),
                () -> "key " + id.key() + " of the queue " + id.queue(),
                "control",
                Control::damaged);
    }

    private static Control checked(Control control) {
        requireNonNull(control.limits());
        if (control.lastFailure() != null) {
            Times.instant("lastFailure", control.lastFailure().toString());
        }
        return control;
    }
}
