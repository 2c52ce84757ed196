package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Intake;
import dev.sluice.engine.state.NoRoom;
import dev.sluice.job.Errors;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.store.OutboxTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows of the outbox into jobs, and says how many. A row is deleted in the commit that stores its job, so it makes
 * exactly one. A row without room is marked with the place that is full, and later rows for that place wait behind it.
 */
public record DrainOutbox(List<Row> rows) implements Command<Integer> {

    /** A row with the job that it holds, or else the reason why it holds none. */
    public record Row(OutboxTable.Entry entry, @Nullable NewJob job, String error) {
        public static Row of(OutboxTable.Entry entry, NewJob job) {
            return new Row(entry, job, "");
        }

        public static Row rejected(OutboxTable.Entry entry, String error) {
            return new Row(entry, null, error);
        }
    }

    @Override
    public Collection<String> locks() {
        return Intake.queuesOf(jobs());
    }

    @Override
    public void expect(Commit commit) {
        jobs().forEach(job -> commit.intake().expect(List.of(job)));
    }

    @Override
    public Integer apply(Commit commit) {
        OutboxTable outbox = commit.stored().outbox().orElseThrow();
        List<OutboxTable.Entry> entries = rows.stream().map(Row::entry).toList();
        Supplier<Set<Long>> holding = outbox.hold(entries);
        Map<String, Long> firsts = new HashMap<>(outbox.firstAt(
                        jobs().stream().flatMap(job -> placesOf(job).stream()).collect(Collectors.toSet()), entries)
                .get());
        Set<Long> held = holding.get();
        List<Long> stored = new ArrayList<>();
        Map<Long, String> waiting = new HashMap<>();
        Map<Long, String> errors = new HashMap<>();
        for (Row row : rows) {
            long id = row.entry().id();
            if (!held.contains(id)) {
                continue;
            }
            Optional<String> full;
            try {
                full = obstacle(commit, row, firsts);
            } catch (Refusal refusal) {
                errors.put(id, Errors.storable(Errors.describe(refusal)));
                continue;
            }
            if (full.isPresent()) {
                waiting.put(id, full.get());
                firsts.merge(full.get(), id, Math::min);
            } else {
                commit.intake().add(Objects.requireNonNull(row.job()));
                stored.add(id);
            }
        }
        outbox.delete(stored);
        outbox.keepWaiting(waiting);
        outbox.reject(errors);
        return stored.size();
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
    public Optional<Command<Integer>> instead(Throwable fault) {
        return rows.size() == 1
                ? Optional.of(new DrainOutbox(List.of(
                        Row.rejected(rows.get(0).entry(), "the store would not take this job; see Sluice's log"))))
                : Optional.empty();
    }

    /** Refuses a row that can never be stored, and gives the place at which one has to wait. It changes nothing. */
    private static Optional<String> obstacle(Commit commit, Row row, Map<String, Long> firsts) {
        NewJob job = row.job();
        if (job == null) {
            throw Refusal.invalid(row.error());
        }
        try {
            commit.room().require(commit.intake().check(List.of(job), null));
        } catch (NoRoom full) {
            return Optional.of(place(full.place().queue(), full.place().key()));
        }
        return placesOf(job).stream()
                .filter(place ->
                        firsts.getOrDefault(place, Long.MAX_VALUE) < row.entry().id())
                .findFirst();
    }

    private static List<String> placesOf(NewJob job) {
        return List.of(place(job.spec().queue(), job.spec().key()), job.spec().queue());
    }

    private static String place(String queue, @Nullable String key) {
        return key == null ? queue : queue + "/" + key;
    }

    private List<NewJob> jobs() {
        return rows.stream().map(Row::job).filter(Objects::nonNull).toList();
    }
}
