package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Intake;
import dev.sluice.engine.state.NoRoom;
import dev.sluice.job.Errors;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Names;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.store.Asked;
import dev.sluice.store.OutboxTable;
import dev.sluice.store.OutboxTable.Mark;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows of the outbox into jobs. A row is deleted in the commit that stores its job, so it makes exactly one. Any
 * other is marked with its error, or with the place that is full or missing; later rows for that place wait behind it.
 */
public record DrainOutbox(List<Row> rows) implements Command<DrainOutbox.Drained> {

    /**
     * What became of the rows.
     *
     * @param marked those whose mark has changed, by id
     */
    public record Drained(int stored, Map<Long, Mark> marked) {}

    /** A row with the job that it holds, or else the reason why it holds none. */
    public record Row(OutboxTable.Entry entry, @Nullable NewJob job, String error, String place) {
        public static Row of(OutboxTable.Entry entry, NewJob job) {
            return new Row(entry, job, "", "");
        }

        public static Row rejected(OutboxTable.Entry entry, String error) {
            return new Row(entry, null, error, "");
        }

        /** It waits as for a type that is missing, and that every server has. */
        public static Row leftToServers(OutboxTable.Entry entry, String error) {
            return new Row(entry, null, error, OutboxTable.TYPE + "http");
        }
    }

    @Override
    public Collection<String> locks() {
        return Intake.queuesOf(jobs());
    }

    @Override
    public void prefetch(Commit commit) {
        jobs().forEach(job -> commit.intake.prefetch(List.of(job)));
    }

    @Override
    public Drained apply(Commit commit) {
        OutboxTable outbox = commit.stored().outbox().orElseThrow();
        List<OutboxTable.Entry> entries = rows.stream().map(Row::entry).toList();
        Asked<Set<Long>> holding = outbox.hold(entries);
        Map<String, Long> firsts = new HashMap<>(outbox.firstAt(
                        jobs().stream().flatMap(job -> placesOf(job).stream()).collect(Collectors.toSet()), entries)
                .await());
        Set<Long> held = holding.await();
        List<Long> stored = new ArrayList<>();
        Map<Long, Mark> marked = new LinkedHashMap<>();
        for (Row row : rows) {
            long id = row.entry().id();
            if (!held.contains(id)) {
                continue;
            }
            Mark mark = obstacle(commit, row, firsts).orElse(null);
            if (mark == null) {
                commit.intake.add(Objects.requireNonNull(row.job()), row.entry().jobId());
                stored.add(id);
                continue;
            }
            firsts.merge(mark.place(), id, Math::min);
            if (!mark.equals(row.entry().mark())) {
                marked.put(id, mark);
            }
        }
        outbox.delete(stored);
        outbox.mark(marked);
        return new Drained(stored.size(), marked);
    }

    @Override
    public long bytes() {
        return jobs().stream().mapToLong(NewJob::bytes).sum();
    }

    @Override
    public boolean takesRoom() {
        return true;
    }

    @Override
    public Optional<Command<Drained>> instead(Throwable fault) {
        return rows.size() == 1
                ? Optional.of(new DrainOutbox(List.of(
                        Row.rejected(rows.get(0).entry(), "the store would not take this job; see Sluice's log"))))
                : Optional.empty();
    }

    /** What keeps a row from being stored now. It changes nothing. */
    private static Optional<Mark> obstacle(Commit commit, Row row, Map<String, Long> firsts) {
        NewJob job = row.job();
        if (job == null) {
            return Optional.of(new Mark(row.place(), Errors.storable(row.error())));
        }
        JobSpec spec = job.spec();
        if (Names.isName(spec.queue()) && !commit.queue(spec.queue()).exists()) {
            return missing(spec.queue(), "queue \"" + spec.queue() + "\"", "it is created");
        }
        if (!commit.environment.isBuiltIn(spec.type())
                && Names.isName(spec.type())
                && commit.rows.types.get(spec.type()) == null) {
            return missing(
                    OutboxTable.TYPE + spec.type(),
                    "type \"" + spec.type() + "\"",
                    "a worker claims it, or it is declared");
        }
        try {
            commit.room.require(commit.intake.check(List.of(job), null));
        } catch (NoRoom full) {
            return Optional.of(new Mark(
                    OutboxTable.place(full.place().queue(), full.place().key()), null));
        } catch (Refusal refusal) {
            return invalid(refusal.getMessage());
        }
        return placesOf(job).stream()
                .filter(place ->
                        firsts.getOrDefault(place, Long.MAX_VALUE) < row.entry().id())
                .findFirst()
                .map(place -> new Mark(place, null));
    }

    private static Optional<Mark> invalid(String error) {
        return Optional.of(new Mark("", Errors.storable(error)));
    }

    private static Optional<Mark> missing(String place, String what, String until) {
        return Optional.of(new Mark(place, "unknown " + what + "; the row runs once " + until));
    }

    private static List<String> placesOf(NewJob job) {
        JobSpec spec = job.spec();
        // The store cannot look for every text that is no name, and such a row is invalid anyway.
        return Names.isName(spec.queue()) && Names.isName(spec.type())
                ? List.of(OutboxTable.place(spec.queue(), spec.key()), spec.queue(), OutboxTable.TYPE + spec.type())
                : List.of();
    }

    private List<NewJob> jobs() {
        return rows.stream().map(Row::job).filter(Objects::nonNull).toList();
    }
}
