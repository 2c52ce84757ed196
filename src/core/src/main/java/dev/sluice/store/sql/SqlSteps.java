package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.bytes;
import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;

import dev.sluice.job.StepEntry;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.StepTable;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

final class SqlSteps extends SqlTable<StepEntry.Id, StepEntry> implements StepTable {
    /** No name, key or id holds it. */
    private static final String BETWEEN = "\n";

    private static final Statements<StepEntry.Id, StepEntry> SQL = new Statements<>(
            new Layout<StepEntry.Id, StepEntry>(
                    "steps",
                    List.of(number("job", StepEntry.Id::job), text("name", StepEntry.Id::name)),
                    row -> new StepEntry.Id(row.number(), row.text()),
                    List.of(),
                    List.of(
                            text("kind", entry -> entry.kind().label()),
                            number("number", StepEntry::number),
                            number("version", StepEntry::version),
                            text("state", entry -> entry.status().label()),
                            number("attempts", StepEntry::attempts),
                            number("started_at", StepEntry::startedAt),
                            number("changed_at", StepEntry::changedAt),
                            number("due_at", StepEntry::until),
                            text(
                                    "awaits",
                                    entry -> entry.awaits().isEmpty() ? null : String.join(BETWEEN, entry.awaits())),
                            bytes(
                                    "value",
                                    entry -> entry.value() == null
                                            ? null
                                            : entry.value().bytes()),
                            text("error", StepEntry::error)),
                    (id, row) -> new StepEntry(
                            id,
                            StepEntry.Kind.valueOf(row.text().toUpperCase(Locale.ROOT)),
                            row.number(),
                            row.number(),
                            StepEntry.Status.valueOf(row.text().toUpperCase(Locale.ROOT)),
                            row.integer(),
                            row.time(),
                            row.time(),
                            row.timeOrNull(),
                            awaits(row.textOrNull()),
                            json(row.bytesOrNull()),
                            row.textOrNull())),
            Statements.Changes.SELDOM,
            "awaits",
            "value",
            "error");

    SqlSteps(Session session) {
        super(session, SQL, Use.READ_FIRST);
    }

    /** It sorts a job's entries, which spares every step the write of a second index. */
    @Override
    public List<StepEntry.Id> after(long job, long number, int limit) {
        return session.query(
                "SELECT job, name FROM steps WHERE job = ? AND number > ? ORDER BY number LIMIT ?",
                SQL.layout.keyReader(),
                job,
                number,
                limit);
    }

    @Override
    public List<StepEntry.Id> changedAfter(long job, long version, int limit) {
        return session.query(
                "SELECT job, name FROM steps WHERE job = ? AND version > ? ORDER BY version LIMIT ?",
                SQL.layout.keyReader(),
                job,
                version,
                limit);
    }

    @Override
    public List<StepEntry.Id> starts(long job) {
        return session.query(
                "SELECT job, name FROM steps WHERE job = ? AND kind = 'start' ORDER BY number",
                SQL.layout.keyReader(),
                job);
    }

    @Override
    public void deleteFor(Collection<Long> jobs) {
        deleteUnder(jobs);
    }

    private static List<String> awaits(@Nullable String text) {
        return text == null ? List.of() : List.of(text.split(BETWEEN, -1));
    }

    private static @Nullable RawJson json(byte @Nullable [] bytes) {
        return bytes == null ? null : new RawJson(bytes);
    }
}
