package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;

import dev.sluice.store.EdgeTable;
import java.util.Collection;
import java.util.List;

record SqlEdges(Session session) implements EdgeTable {
    private static final Statements<Edge, Edge> SQL = new Statements<>(new Layout<Edge, Edge>(
            "edges",
            List.of(number("step", Edge::step), number("place", Edge::place)),
            row -> new Edge(row.number(), row.number(), 0, null),
            List.of(number("after_job", Edge::after), text("name", Edge::name)),
            List.of(),
            (key, row) -> new Edge(key.step(), key.place(), row.number(), row.textOrNull())));

    @Override
    public void add(List<Edge> edges) {
        session.insertEach(SQL, Session.each(edges, edge -> SQL.layout.whole(edge, edge)), "");
    }

    @Override
    public void remove(long step, long after) {
        session.update("DELETE FROM edges WHERE step = ? AND after_job = ?", step, after);
    }

    @Override
    public void deleteFor(Collection<Long> steps) {
        session.deleteEach("edges", "step = ?", Session.each(steps, step -> Session.values(step)));
    }

    @Override
    public List<Edge> of(long step, long from, int limit) {
        return session.query(
                SQL.select + "WHERE step = ? AND place > ? ORDER BY place LIMIT ?",
                SQL.layout::value,
                step,
                from,
                limit);
    }
}
