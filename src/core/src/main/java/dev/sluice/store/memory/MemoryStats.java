package dev.sluice.store.memory;

import dev.sluice.job.Figures;
import dev.sluice.store.StatsTable;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

final class MemoryStats extends MemoryTable<StatsTable.Id, Figures> implements StatsTable {
    /** What the heap spends on a row beside its buckets. */
    private static final int ROW_BYTES = 300;

    private final NavigableMap<Id, Figures> inOrder;

    MemoryStats(Journal journal) {
        this(
                journal,
                new TreeMap<>(Comparator.comparing(Id::span)
                        .thenComparing(Id::at)
                        .thenComparing(Id::queue)
                        .thenComparing(Id::type)));
    }

    private MemoryStats(Journal journal, NavigableMap<Id, Figures> rows) {
        super(
                journal,
                rows,
                figures -> ROW_BYTES
                        + (long) Long.BYTES
                                * (figures.waits().size() + figures.runs().size()));
        inOrder = rows;
    }

    @Override
    public void read(
            Span span,
            Instant from,
            Instant to,
            @Nullable String queue,
            @Nullable String type,
            BiConsumer<Id, Figures> each) {
        between(span, from, to).forEach((id, figures) -> {
            if ((queue == null || queue.equals(id.queue())) && (type == null || type.equals(id.type()))) {
                each.accept(id, figures);
            }
        });
    }

    @Override
    public void deleteBefore(Span span, Instant time) {
        List.copyOf(between(span, Instant.MIN, time).keySet()).forEach(id -> set(id, null));
    }

    private Map<Id, Figures> between(Span span, Instant from, Instant to) {
        return from.isAfter(to) ? Map.of() : inOrder.subMap(new Id(span, from, "", ""), new Id(span, to, "", ""));
    }
}
