package dev.sluice.store.sql;

import dev.sluice.store.Asked;
import dev.sluice.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table with one row for each value. */
class SqlTable<K, V> implements Table<K, V> {

    enum Use {
        /** A row is read before it is written, so one that was not there is new. */
        READ_FIRST,

        /** A row may be written without being read. */
        BLIND
    }

    final Session session;
    private final Statements<K, V> sql;
    private final Use use;

    SqlTable(Session session, Statements<K, V> sql, Use use) {

        this.session = session;
        this.sql = sql;
        this.use = use;
    }

    @Override
    public final Map<K, V> all() {
        return toMap(session.query(
                "SELECT " + sql.selected + " FROM " + session.everyRow(sql),
                sql.isSized ? new ReadBound<>(sql.layout::entry, Long.MAX_VALUE) : sql.layout::entry));
    }

    @Override
    public final int size() {
        return session.first("SELECT count(*) FROM " + sql.layout.table(), Row::integer)
                .orElseThrow();
    }

    @Override
    public final Asked<Map<K, V>> find(Collection<K> keys) {
        List<@Nullable Object[]> asked = Session.each(keys, sql.layout::keyOf);
        String find = sql.select + "WHERE " + sql.whereKey + session.latest(sql);
        Asked<List<Map.Entry<K, V>>> rows = sql.isSized
                ? session.askSized(find, sql.layout::entry, asked)
                : session.askEach(find, sql.layout::entry, asked);
        return () -> toMap(rows.await());
    }

    @Override
    public void write(List<Change<K, V>> changes) {
        List<@Nullable Object[]> deleted = new ArrayList<>();
        List<@Nullable Object[]> inserted = new ArrayList<>();
        List<@Nullable Object[]> replaced = new ArrayList<>();
        List<@Nullable Object[]> updated = new ArrayList<>();
        for (Change<K, V> change : changes) {
            V before = change.before();
            V after = change.after();
            if (after == null) {
                deleted.add(sql.layout.keyOf(change.key()));
            } else if (before != null && keepsFixedColumns(before, after)) {
                updated.add(sql.layout.changes(change.key(), before, after));
            } else {
                (before == null && (change.isNew() || use != Use.BLIND) ? inserted : replaced)
                        .add(sql.layout.whole(change.key(), after));
            }
        }
        boolean inRuns = sql.changes == Statements.Changes.IN_RUNS;
        session.deleteEach(
                sql.layout.table(), sql.whereChanged + session.latest(sql), inRuns ? Runs.of(deleted) : deleted);
        session.insertEach(sql, inserted, "");
        session.insertEach(sql, replaced, sql.orReplace);
        session.updateEach(sql, inRuns ? Runs.of(updated) : updated);
    }

    /** For a table whose key begins with a job's sequence number. */
    final void deleteUnder(Collection<Long> jobs) {
        session.deleteEach(sql.layout.table(), "job = ?", Session.each(jobs, job -> Session.values(job)));
    }

    boolean keepsFixedColumns(V before, V after) {
        return true;
    }

    /** Keeps a table up to date whose rows follow from another's, as an index does. */
    static <K, V, R> void derive(
            Session session, Statements<R, R> index, List<Change<K, V>> changes, Function<V, List<R>> rowsOf) {
        List<@Nullable Object[]> deleted = new ArrayList<>();
        List<@Nullable Object[]> inserted = new ArrayList<>();
        for (Change<K, V> change : changes) {
            List<R> before = change.before() == null ? List.of() : rowsOf.apply(change.before());
            List<R> after = change.after() == null ? List.of() : rowsOf.apply(change.after());
            if (!before.equals(after)) {
                before.stream()
                        .filter(row -> !after.contains(row))
                        .forEach(row -> deleted.add(index.layout.keyOf(row)));
                after.stream()
                        .filter(row -> !before.contains(row))
                        .forEach(row -> inserted.add(index.layout.keyOf(row)));
            }
        }
        session.deleteEach(index.layout.table(), index.whereKey, deleted);
        session.insertEach(index, inserted, "");
    }

    private Map<K, V> toMap(List<Map.Entry<K, V>> rows) {
        Map<K, V> map = new HashMap<>();
        rows.forEach(row -> map.put(row.getKey(), row.getValue()));
        return map;
    }
}
