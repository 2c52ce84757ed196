package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.text;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Counts;
import dev.sluice.store.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** A row for each queue and kind, found together by queue. */
final class SqlCounts extends CachedTable<String, Map<Kind, Counts>> {
    private record Id(String queue, Kind kind) {}

    private static final Statements<Id, Counts> SQL = new Statements<>(new Layout<Id, Counts>(
            "job_counts",
            List.of(
                    text("queue", Id::queue),
                    text("type", id -> id.kind().type()),
                    text("pool", id -> id.kind().pool())),
            row -> new Id(row.text(), new Kind(row.text(), row.text())),
            List.of(),
            Layout.counts(counts -> counts, List.of()),
            (id, row) -> row.counts()));

    private final Session session;

    SqlCounts(Session session) {
        super(session.cache("counts"));
        this.session = session;
    }

    @Override
    public Map<String, Map<Kind, Counts>> all() {
        return byQueue(session.query(SQL.select, SQL.layout::entry));
    }

    @Override
    public int size() {
        return all().size();
    }

    @Override
    Supplier<Map<String, Map<Kind, Counts>>> load(Collection<String> queues) {
        Supplier<List<Map.Entry<Id, Counts>>> rows = session.askEach(
                SQL.select + "WHERE queue = ?",
                SQL.layout::entry,
                Session.each(queues, queue -> Session.values(queue)));
        return () -> byQueue(rows.get());
    }

    @Override
    void store(List<Change<String, Map<Kind, Counts>>> queues) {
        List<Change<Id, Counts>> rows = new ArrayList<>();
        for (Change<String, Map<Kind, Counts>> queue : queues) {
            Map<Kind, Counts> before = requireNonNullElse(queue.before(), Map.of());
            Map<Kind, Counts> after = requireNonNullElse(queue.after(), Map.of());
            Set<Kind> kinds = new HashSet<>(before.keySet());
            kinds.addAll(after.keySet());
            for (Kind kind : kinds) {
                if (!Objects.equals(before.get(kind), after.get(kind))) {
                    rows.add(new Change<>(new Id(queue.key(), kind), before.get(kind), after.get(kind)));
                }
            }
        }
        new SqlTable<>(session, SQL, SqlTable.Use.READ_FIRST).store(rows);
    }

    private static Map<String, Map<Kind, Counts>> byQueue(List<Map.Entry<Id, Counts>> rows) {
        Map<String, Map<Kind, Counts>> queues = new HashMap<>();
        rows.forEach(row -> queues.computeIfAbsent(row.getKey().queue(), absent -> new HashMap<>())
                .put(row.getKey().kind(), row.getValue()));
        return queues;
    }
}
