package dev.sluice.queue;

import static java.util.Objects.requireNonNull;

import dev.sluice.engine.command.ChangeMany;
import dev.sluice.engine.command.ChangeMany.Action;
import dev.sluice.job.Callback;
import dev.sluice.job.Limits;
import dev.sluice.queue.view.BulkResult;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Retries, cancels or deletes the jobs that match a filter. It works in slices, so that other work goes on. */
@Singleton
public class BulkActions {
    private static final int SLICE = 500;

    /** The matching jobs whose sequence numbers are from {@code from}, and below {@code before}. */
    private record Slice(long from, long before, int jobs) {}

    private final Reader reader;
    private final Commands commands;
    private final Jobs jobs;

    BulkActions(Reader reader, Commands commands, Jobs jobs) {
        this.reader = reader;
        this.commands = commands;
        this.jobs = jobs;
    }

    /** Counts the jobs that match, and changes nothing. */
    public Uni<BulkResult> dryRun(JobFilter filter) {
        return matching(filter)
                .collect()
                .with(Collectors.summingLong(List::size))
                .map(matched -> new BulkResult(matched, 0, null));
    }

    /** The sequence numbers of the jobs that match, newest first and a slice at a time. */
    public Multi<List<Long>> matching(JobFilter filter) {
        return Multi.createFrom().deferred(() -> {
            AtomicLong before = new AtomicLong(Long.MAX_VALUE);
            return reader.read(tables -> jobs.find(tables, filter, before.get(), SLICE))
                    .invoke(page -> before.set(page.isEmpty() ? 0 : page.get(page.size() - 1)))
                    .repeat()
                    .whilst(page -> page.size() == SLICE)
                    .filter(page -> !page.isEmpty());
        });
    }

    /**
     * It goes on to the end if its caller leaves. A retry takes the oldest first and the others the newest, so that
     * neither lets a job of an ordered key pass an earlier one.
     *
     * @param progress hears how far it has come, after each slice
     */
    public Uni<BulkResult> run(Action action, JobFilter filter, Consumer<BulkResult> progress) {
        return run(action, filter, action == Action.RETRY, progress);
    }

    /** The same for those of the confirmed jobs that still match. It takes nothing of any other job. */
    public Uni<BulkResult> run(Action action, JobFilter filter, Selection confirmed, Consumer<BulkResult> progress) {
        Multi<ChangeMany.Tally> tallies = Multi.createFrom()
                .iterable(confirmed.slices(SLICE, action == Action.RETRY))
                .onItem()
                .transformToUniAndConcatenate(slice -> change(action, filter, tables -> slice.stream()));
        return Replies.toTheEnd(sum(confirmed.size(), tallies, progress));
    }

    Uni<BulkResult> run(Action action, JobFilter filter, boolean oldestFirst, Consumer<BulkResult> progress) {
        // All are found first, so that those which come later, such as callbacks, are left alone.
        return Replies.toTheEnd(matching(filter)
                .map(page -> new Slice(page.get(page.size() - 1), page.get(0) + 1, page.size()))
                .collect()
                .asList()
                .chain(slices -> {
                    if (oldestFirst) {
                        Collections.reverse(slices);
                    }
                    Multi<ChangeMany.Tally> tallies = Multi.createFrom()
                            .iterable(slices)
                            .onItem()
                            .transformToUniAndConcatenate(slice -> change(action, filter, slice, oldestFirst));
                    return sum(slices.stream().mapToLong(Slice::jobs).sum(), tallies, progress);
                })
                .call(() -> action == Action.DELETE
                        ? eraseCallbacks(filter)
                        : Uni.createFrom().voidItem()));
    }

    /** Goes on until all its jobs are done, which takes several commits if they are large. */
    Uni<ChangeMany.Tally> change(ChangeMany many) {
        AtomicReference<ChangeMany.Tally> sum = new AtomicReference<>(new ChangeMany.Tally(0, null, many));
        return Uni.createFrom()
                .deferred(() ->
                        commands.run(requireNonNull(requireNonNull(sum.get()).rest())))
                .map(part -> sum.updateAndGet(before -> before.then(part)))
                .repeat()
                .whilst(tally -> tally.rest() != null)
                .collect()
                .last();
    }

    /** A job takes its callbacks with it. This is for those of a customer's jobs that retention has taken already. */
    private Uni<?> eraseCallbacks(JobFilter filter) {
        if (filter.labels().isEmpty()
                || !filter.equals(JobFilter.labelled(filter.labels()).within(filter.scope()))
                || filter.labels().stream()
                        .anyMatch(label -> label.getKey().startsWith(Callback.LABEL)
                                || Callback.label(label.getKey()).length() > Limits.KEY_CHARS)) {
            return Uni.createFrom().voidItem();
        }
        JobFilter callbacks = JobFilter.labelled(filter.labels().stream()
                        .map(label -> Map.entry(Callback.label(label.getKey()), label.getValue()))
                        .toList())
                .within(filter.scope());
        return run(Action.CANCEL, callbacks, progress -> {}).chain(() -> run(Action.DELETE, callbacks, progress -> {}));
    }

    private static Uni<BulkResult> sum(long matched, Multi<ChangeMany.Tally> tallies, Consumer<BulkResult> progress) {
        return tallies.onItem()
                .scan(
                        () -> new BulkResult(matched, 0, null),
                        (sum, tally) -> sum.plus(tally.changed(), tally.whyLeft()))
                .invoke(progress)
                .collect()
                .last();
    }

    private Uni<ChangeMany.Tally> change(Action action, JobFilter filter, Slice slice, boolean oldestFirst) {
        return change(
                action,
                filter,
                tables -> tables.jobs().newest(filter, slice.before(), SLICE + SLICE / 4).stream()
                        .filter(seq -> seq >= slice.from())
                        .sorted(oldestFirst ? Comparator.naturalOrder() : Comparator.reverseOrder()));
    }

    private Uni<ChangeMany.Tally> change(Action action, JobFilter filter, Function<Tables, Stream<Long>> seqs) {
        return reader.read(tables -> ChangeMany.of(
                        action, filter, tables.jobs().scan(seqs.apply(tables)).filter(filter::matches)))
                .chain(this::change);
    }
}
