package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.text;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Counts;
import dev.sluice.store.Asked;
import dev.sluice.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A row for each queue and type, found together by queue. */
record SqlCounts(Session session) implements Table<String, Map<String, Counts>> {
    record Id(String queue, String type) {}

    static final Statements<Id, Counts> SQL = new Statements<>(
            new Layout<Id, Counts>(
                    "type_counts",
                    List.of(text("queue", Id::queue), text("type", Id::type)),
                    row -> new Id(row.text(), row.text()),
                    List.of(),
                    Layout.counts(counts -> counts, List.of()),
                    (id, row) -> row.counts()),
            Statements.Changes.OFTEN);

    @Override
    public Map<String, Map<String, Counts>> all() {
        return byQueue(session.query("SELECT " + SQL.selected + " FROM " + session.everyRow(SQL), SQL.layout::entry));
    }

    @Override
    public int size() {
        return all().size();
    }

    @Override
    public Asked<Map<String, Map<String, Counts>>> find(Collection<String> queues) {
        Asked<List<Map.Entry<Id, Counts>>> rows = session.askEach(
                session.underFirstKey(SQL), SQL.layout::entry, Session.each(queues, queue -> Session.values(queue)));
        return () -> byQueue(rows.await());
    }

    @Override
    public void write(List<Change<String, Map<String, Counts>>> queues) {
        List<Change<Id, Counts>> rows = new ArrayList<>();
        for (Change<String, Map<String, Counts>> queue : queues) {
            Map<String, Counts> before = requireNonNullElse(queue.before(), Map.of());
            Map<String, Counts> after = requireNonNullElse(queue.after(), Map.of());
            Set<String> byType = new HashSet<>(before.keySet());
            byType.addAll(after.keySet());
            for (String type : byType) {
                if (!Objects.equals(before.get(type), after.get(type))) {
                    rows.add(new Change<>(new Id(queue.key(), type), before.get(type), after.get(type)));
                }
            }
        }
        new SqlTable<>(session, SQL, SqlTable.Use.READ_FIRST).write(rows);
    }

    private static Map<String, Map<String, Counts>> byQueue(List<Map.Entry<Id, Counts>> rows) {
        Map<String, Map<String, Counts>> queues = new HashMap<>();
        rows.forEach(row -> queues.computeIfAbsent(row.getKey().queue(), absent -> new HashMap<>())
                .put(row.getKey().type(), row.getValue()));
        return queues;
    }
}
