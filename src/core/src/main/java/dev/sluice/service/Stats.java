package dev.sluice.service;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.ForgetStats;
import dev.sluice.job.Figures;
import dev.sluice.job.Names;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.Times;
import dev.sluice.service.view.StatsView;
import dev.sluice.store.StatsTable;
import dev.sluice.store.StatsTable.Span;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the stored figures, and forgets those that are old. */
public final class Stats implements Chore {
    private static final Duration MOST_HOURS = Duration.ofDays(3);
    private static final int SECONDS_BETWEEN_SWEEPS = 600;

    /** No commit writes a row that is this far past its time, so a sweep needs no queue's lock. */
    private static final Duration SWEPT_AFTER = Duration.ofMinutes(10);

    /**
     * Which figures a caller means.
     *
     * @param from a time, or a duration for so long ago; a day by default
     * @param to the same; now by default
     */
    public record Request(
            @Nullable String type,
            @Nullable String queue,
            @Nullable String from,
            @Nullable String to,
            QueueScope scope) {}

    private record Range(Span span, Instant from, Instant to) {
        static Range of(Request request, Instant now) {
            Instant from = Times.timeOrAgo("from", requireNonNullElse(request.from, "24h"), now);
            Instant to = request.to == null ? now.plusMillis(1) : Times.timeOrAgo("to", request.to, now);
            if (request.to != null && from.isAfter(to)) {
                throw Refusal.invalid("from must not be after to; it is 24h ago unless it is given");
            }
            Span span = !from.isBefore(Span.MINUTE.oldest(now))
                    ? Span.MINUTE
                    : from.plus(MOST_HOURS).isBefore(to.minusSeconds(1)) ? Span.DAY : Span.HOUR;
            return new Range(span, Collections.max(List.of(span.start(from), span.oldest(now))), to);
        }
    }

    private final Reader reader;
    private final Engine engine;

    public Stats(Reader reader, Engine engine) {
        this.reader = reader;
        this.engine = engine;
    }

    public CompletableFuture<StatsView> overTime(Caller caller, Request request) {
        return reader.answer(caller, request, tables -> {
            Range range = Range.of(request, tables.now());
            Map<Instant, Figures> intervals = sum(tables, request, range, StatsTable.Id::at);
            List<StatsView.Item> items = new ArrayList<>();
            intervals.forEach((at, figures) -> items.add(new StatsView.Item(at, StatsView.Summary.of(figures))));
            Figures total = intervals.values().stream().reduce(Figures.NONE, Figures::plus);
            return new StatsView(
                    Times.text(range.span.length()), range.from, range.to, items, StatsView.Summary.of(total));
        });
    }

    /** The total of each type that has any figures, in the order of their names. */
    public CompletableFuture<Map<String, StatsView.Summary>> byType(Caller caller, Request request) {
        return reader.read(caller, tables -> {
            Map<String, StatsView.Summary> totals = new TreeMap<>();
            sum(tables, request, Range.of(request, tables.now()), StatsTable.Id::type)
                    .forEach((type, figures) -> totals.put(type, StatsView.Summary.of(figures)));
            return totals;
        });
    }

    @Override
    public CompletableFuture<?> round(Runnable stepped) {
        return engine.submit(new ForgetStats(SWEPT_AFTER));
    }

    @Override
    public int secondsBetween() {
        return SECONDS_BETWEEN_SWEEPS;
    }

    private static <K extends Comparable<K>> Map<K, Figures> sum(
            Tables tables, Request request, Range range, Function<StatsTable.Id, K> group) {
        String type = request.type == null ? null : Names.name("type", request.type);
        String queue = request.queue == null ? null : Queues.name("queue", request.queue);
        if (queue != null) {
            request.scope.check(queue);
        }
        Map<K, Figures> sums = new TreeMap<>();
        BiConsumer<StatsTable.Id, Figures> add = (id, figures) -> {
            if (request.scope.allows(id.queue())) {
                sums.merge(group.apply(id), figures, Figures::plus);
            }
        };
        tables.stats().read(range.span, range.from, range.to, queue, type, add);
        (queue == null
                        ? tables.storedCounts().all()
                        : tables.storedCounts().find(List.of(queue)).await())
                .forEach((name, byType) -> byType.forEach((each, row) -> {
                    Instant at = range.span.start(row.minute());
                    if ((type == null || type.equals(each))
                            && !at.isBefore(range.from)
                            && at.isBefore(range.to)
                            && !row.figures().equals(Figures.NONE)) {
                        add.accept(new StatsTable.Id(range.span, at, name, each), row.figures());
                    }
                }));
        return sums;
    }
}
