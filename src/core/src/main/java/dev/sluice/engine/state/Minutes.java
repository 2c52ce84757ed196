package dev.sluice.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Distribution;
import dev.sluice.job.Figures;
import dev.sluice.job.State;
import dev.sluice.store.StatsTable;
import dev.sluice.store.StoredCounts;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** Keeps the figures. A commit adds to those in the row of counts, and the first after their minute moves them to their own table. */
final class Minutes {
    private final Commit commit;
    private final Map<StatsTable.Id, Figures> over = new HashMap<>();

    Minutes(Commit commit) {
        this.commit = commit;
    }

    /** The row with what has happened in this commit. It goes when it counts no job. */
    Optional<StoredCounts> next(String queue, String type, StoredCounts row, List<Transition> happened) {
        StoredCounts next = row;
        if (!happened.isEmpty()) {
            Instant minute = StatsTable.Span.MINUTE.start(commit.now());
            Figures figures = figures(happened);
            if (row.minute().equals(minute)) {
                figures = figures.plus(row.figures());
            } else {
                moveOut(queue, type, row);
            }
            next = new StoredCounts(row.counts(), minute, figures);
        }
        if (next.counts().total() == 0) {
            moveOut(queue, type, next);
            return Optional.empty();
        }
        return Optional.of(next);
    }

    /** Writes what has been moved out, after one read for all of it. */
    void close() {
        over.keySet().forEach(commit.rows.stats::prefetch);
        over.forEach((id, figures) ->
                commit.rows.stats.put(id, figures.plus(requireNonNullElse(commit.rows.stats.get(id), Figures.NONE))));
    }

    private void moveOut(String queue, String type, StoredCounts row) {
        for (StatsTable.Span span : StatsTable.Span.values()) {
            if (!row.figures().equals(Figures.NONE) && !row.minute().isBefore(span.oldest(commit.now()))) {
                over.merge(
                        new StatsTable.Id(span, span.start(row.minute()), queue, type), row.figures(), Figures::plus);
            }
        }
    }

    private Figures figures(List<Transition> happened) {
        long accepted = 0;
        long succeeded = 0;
        long failed = 0;
        long retried = 0;
        LongStream.Builder waits = LongStream.builder();
        LongStream.Builder runs = LongStream.builder();
        for (Transition each : happened) {
            State state = each.after().state();
            accepted += each.before() == null ? 1 : 0;
            succeeded += state == State.SUCCEEDED ? 1 : 0;
            failed += state == State.FAILED ? 1 : 0;
            retried += each.isRetry() ? 1 : 0;
            if (state == State.RUNNING) {
                waits.add(each.waited(commit.now()).toMillis());
            } else if (each.ended() != null
                    && (state == State.SUCCEEDED || state == State.FAILED || each.isRetry() || each.suspends())) {
                runs.add(each.ran(commit.now()).toMillis());
            }
        }
        return new Figures(
                accepted, succeeded, failed, retried, Distribution.of(waits.build()), Distribution.of(runs.build()));
    }
}
