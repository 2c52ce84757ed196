package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.text;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Figures;
import dev.sluice.store.Asked;
import dev.sluice.store.StoredCounts;
import dev.sluice.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A row for each queue and type, found together by queue. */
record SqlCounts(Session session) implements Table<String, Map<String, StoredCounts>> {
    record Id(String queue, String type) {}

    static final Statements<Id, StoredCounts> SQL = new Statements<>(
            new Layout<Id, StoredCounts>(
                    "queue_types",
                    List.of(text("queue", Id::queue), text("type", Id::type)),
                    row -> new Id(row.text(), row.text()),
                    List.of(),
                    Layout.counts(
                            StoredCounts::counts,
                            List.of(
                                    Layout.number("minute", StoredCounts::minute),
                                    Layout.bytes("figures", row -> row.figures().encoded()))),
                    (id, row) -> new StoredCounts(row.counts(), row.time(), figures(row.bytesOrNull()))),
            Statements.Changes.OFTEN);

    @Override
    public Map<String, Map<String, StoredCounts>> all() {
        return byQueue(session.query("SELECT " + SQL.selected + " FROM " + session.everyRow(SQL), SQL.layout::entry));
    }

    @Override
    public int size() {
        return all().size();
    }

    @Override
    public Asked<Map<String, Map<String, StoredCounts>>> find(Collection<String> queues) {
        Asked<List<Map.Entry<Id, StoredCounts>>> rows = session.askEach(
                session.underFirstKey(SQL), SQL.layout::entry, Session.each(queues, queue -> Session.values(queue)));
        return () -> byQueue(rows.await());
    }

    @Override
    public void write(List<Change<String, Map<String, StoredCounts>>> queues) {
        List<Change<Id, StoredCounts>> rows = new ArrayList<>();
        for (Change<String, Map<String, StoredCounts>> queue : queues) {
            Map<String, StoredCounts> before = requireNonNullElse(queue.before(), Map.of());
            Map<String, StoredCounts> after = requireNonNullElse(queue.after(), Map.of());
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

    private static Map<String, Map<String, StoredCounts>> byQueue(List<Map.Entry<Id, StoredCounts>> rows) {
        Map<String, Map<String, StoredCounts>> queues = new HashMap<>();
        rows.forEach(row -> queues.computeIfAbsent(row.getKey().queue(), absent -> new HashMap<>())
                .put(row.getKey().type(), row.getValue()));
        return queues;
    }

    private static Figures figures(byte @Nullable [] encoded) {
        return encoded == null ? Figures.NONE : Figures.decode(encoded);
    }
}
