package dev.sluice.service;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.ChangeMany;
import dev.sluice.engine.command.JobAction;
import dev.sluice.job.Callback;
import dev.sluice.job.Limits;
import dev.sluice.service.view.BulkResult;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Retries, cancels, deletes or replays the jobs that match a filter. It works in slices, so that other work goes on. */
public final class BulkActions {
    private static final int SLICE = 500;

    /** The matching jobs whose sequence numbers are from {@code from}, and below {@code before}. */
    private record Slice(long from, long before, int jobs) {}

    private final Reader reader;
    private final Engine engine;
    private final Jobs jobs;

    public BulkActions(Reader reader, Engine engine, Jobs jobs) {
        this.reader = reader;
        this.engine = engine;
        this.jobs = jobs;
    }

    /** Counts the jobs that match, and changes nothing. */
    public CompletableFuture<BulkResult> dryRun(Caller caller, JobFilter filter) {
        AtomicLong matched = new AtomicLong();
        return matching(caller, filter, page -> matched.addAndGet(page.size()))
                .thenApply(done -> new BulkResult(matched.get(), 0, null));
    }

    /** Passes on the sequence numbers of the jobs that match, newest first and a slice at a time. */
    public CompletableFuture<Void> matching(Caller caller, JobFilter filter, Consumer<List<Long>> each) {
        AtomicLong before = new AtomicLong(Long.MAX_VALUE);
        return Futures.repeat(() -> reader.read(caller, tables -> jobs.find(tables, filter, before.get(), SLICE))
                .thenApply(page -> {
                    if (!page.isEmpty()) {
                        before.set(page.get(page.size() - 1));
                        each.accept(page);
                    }
                    return page.size() == SLICE;
                }));
    }

    /**
     * It goes on to the end if its caller leaves. A retry or a replay takes the oldest first and the others the newest, so that
     * neither lets a job of an ordered key pass an earlier one.
     */
    public CompletableFuture<BulkResult> run(Caller caller, JobAction action, JobFilter filter) {
        return run(caller.staying(), action, filter, action.takesRoom());
    }

    /**
     * The same for those of the confirmed jobs that still match. It takes nothing of any other job.
     *
     * @param progress hears how far it has come, at the start and after each slice
     */
    public CompletableFuture<BulkResult> run(
            Caller caller, JobAction action, JobFilter filter, Selection confirmed, Consumer<BulkResult> progress) {
        Caller staying = caller.staying();
        return sum(
                confirmed.size(),
                confirmed.slices(SLICE, action.takesRoom()),
                slice -> change(staying, action, filter, tables -> slice.stream()),
                progress);
    }

    CompletableFuture<BulkResult> run(Caller caller, JobAction action, JobFilter filter, boolean oldestFirst) {
        // All are found first, so that those which come later, such as callbacks, are left alone.
        List<Slice> slices = new ArrayList<>();
        return matching(
                        caller,
                        filter,
                        page -> slices.add(new Slice(page.get(page.size() - 1), page.get(0) + 1, page.size())))
                .thenCompose(found -> {
                    if (oldestFirst) {
                        Collections.reverse(slices);
                    }
                    return sum(
                            slices.stream().mapToLong(Slice::jobs).sum(),
                            slices,
                            slice -> change(caller, action, filter, tables -> seqs(tables, filter, slice, oldestFirst)),
                            soFar -> {});
                })
                .thenCompose(result -> action == JobAction.DELETE && isOfLabelsAlone(filter)
                        ? eraseCallbacks(caller, filter).thenApply(erased -> result)
                        : CompletableFuture.completedFuture(result));
    }

    /** Goes on until all its jobs are done, which takes several commits if they are large. */
    CompletableFuture<ChangeMany.Tally> change(Caller caller, ChangeMany many) {
        return engine.run(caller, many).thenCompose(tally -> {
            ChangeMany rest = tally.rest();
            return rest == null
                    ? CompletableFuture.completedFuture(tally)
                    : change(caller, rest).thenApply(tally::then);
        });
    }

    private CompletableFuture<ChangeMany.Tally> change(
            Caller caller, JobAction action, JobFilter filter, Function<Tables, Stream<Long>> seqs) {
        return reader.read(
                        caller,
                        tables -> ChangeMany.of(
                                action,
                                filter,
                                tables.jobs().scan(seqs.apply(tables)).filter(filter::matches)))
                .thenCompose(many -> change(caller, many));
    }

    /** A job takes its callbacks with it. This is for those of a customer's jobs that retention has taken already. */
    private CompletableFuture<BulkResult> eraseCallbacks(Caller caller, JobFilter filter) {
        JobFilter callbacks = JobFilter.labelled(filter.labels().stream()
                        .map(label -> Map.entry(Callback.label(label.getKey()), label.getValue()))
                        .toList())
                .within(filter.scope());
        return run(caller, JobAction.CANCEL, callbacks)
                .thenCompose(cancelled -> run(caller, JobAction.DELETE, callbacks));
    }

    /** Whether it asks for nothing but labels that callbacks take over. */
    private static boolean isOfLabelsAlone(JobFilter filter) {
        return !filter.labels().isEmpty()
                && filter.equals(JobFilter.labelled(filter.labels()).within(filter.scope()))
                && filter.labels().stream()
                        .noneMatch(label -> label.getKey().startsWith(Callback.LABEL)
                                || Callback.label(label.getKey()).length() > Limits.KEY_CHARS);
    }

    private static Stream<Long> seqs(Tables tables, JobFilter filter, Slice slice, boolean oldestFirst) {
        return tables.jobs().newest(filter, slice.before(), SLICE + SLICE / 4).stream()
                .filter(seq -> seq >= slice.from())
                .sorted(oldestFirst ? Comparator.naturalOrder() : Comparator.reverseOrder());
    }

    private static <S> CompletableFuture<BulkResult> sum(
            long matched,
            Iterable<S> slices,
            Function<S, CompletableFuture<ChangeMany.Tally>> change,
            Consumer<BulkResult> progress) {
        AtomicReference<BulkResult> sum = new AtomicReference<>(new BulkResult(matched, 0, null));
        progress.accept(sum.get());
        AtomicBoolean stopped = new AtomicBoolean();
        return Futures.forEach(
                        slices,
                        slice -> stopped.get()
                                ? CompletableFuture.completedFuture(true)
                                : change.apply(slice).thenAccept(tally -> {
                                    stopped.set(tally.stopped());
                                    progress.accept(
                                            sum.updateAndGet(before -> before.plus(tally.changed(), tally.whyLeft())));
                                }))
                .thenApply(done -> sum.get());
    }
}
