package dev.sluice.store.memory;

import dev.sluice.store.EdgeTable;
import java.util.Collection;
import java.util.List;

final class MemoryEdges extends MemoryTable<EdgeTable.Edge, EdgeTable.Edge> implements EdgeTable {
    private final Index<Edge> byStep = add(Index.of(edge -> true, edge -> List.of(edge.step(), edge.place())));

    MemoryEdges(Journal journal) {
        super(journal);
    }

    @Override
    public void add(List<Edge> edges) {
        edges.forEach(edge -> set(edge, edge));
    }

    @Override
    public void remove(long step, long after) {
        byStep.stream(step).filter(edge -> edge.after() == after).toList().forEach(edge -> set(edge, null));
    }

    @Override
    public void deleteFor(Collection<Long> steps) {
        steps.forEach(step -> byStep.stream(step).toList().forEach(edge -> set(edge, null)));
    }

    @Override
    public List<Edge> of(long step, long from, int limit) {
        return Index.lazily(
                        byStep.range(step).tailMap(List.of(step, from), false).values())
                .limit(limit)
                .toList();
    }
}
