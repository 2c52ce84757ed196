package dev.sluice.queue;

import dev.sluice.engine.command.ChangeMany;
import dev.sluice.engine.command.ChangeMany.Action;
import dev.sluice.job.Job;
import dev.sluice.queue.view.BulkResult;
import dev.sluice.store.JobFilter;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Retries, cancels or deletes the jobs that match a filter. It works in slices, so that other work goes on. */
@Singleton
public class BulkActions {
    private static final int SLICE = 500;

    /** The matching jobs whose sequence numbers are from {@code from}, and below {@code before}. */
    private record Slice(long from, long before) {}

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
        return slices(filter, new ArrayList<>());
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

    Uni<BulkResult> run(Action action, JobFilter filter, boolean oldestFirst, Consumer<BulkResult> progress) {
        return Replies.of(() -> {
            List<Slice> slices = new ArrayList<>();
            return slices(filter, slices)
                    .chain(counted -> {
                        if (oldestFirst) {
                            Collections.reverse(slices);
                        }
                        return Multi.createFrom()
                                .iterable(slices)
                                .onItem()
                                .transformToUniAndConcatenate(slice -> change(action, filter, slice, oldestFirst))
                                .onItem()
                                .scan(() -> counted, (sum, tally) -> sum.plus(tally.changed(), tally.whyLeft()))
                                .invoke(progress)
                                .collect()
                                .last();
                    })
                    .subscribeAsCompletionStage()
                    .copy();
        });
    }

    /** Walks the jobs that match now, so that those which come later, such as callbacks, are left alone. */
    private Uni<BulkResult> slices(JobFilter filter, List<Slice> into) {
        return reader.read(tables -> {
                    long before = into.isEmpty()
                            ? Long.MAX_VALUE
                            : into.get(into.size() - 1).from();
                    List<Job> page = jobs.find(tables, filter, before, SLICE);
                    if (!page.isEmpty()) {
                        into.add(new Slice(
                                page.get(page.size() - 1).seq(), page.get(0).seq() + 1));
                    }
                    return page.size();
                })
                .repeat()
                .whilst(found -> found == SLICE)
                .collect()
                .with(Collectors.summingLong(found -> found))
                .map(matched -> new BulkResult(matched, 0, null));
    }

    private Uni<ChangeMany.Tally> change(Action action, JobFilter filter, Slice slice, boolean oldestFirst) {
        Comparator<Job> byAge = Comparator.comparingLong(Job::seq);
        return reader.read(tables -> tables.jobs().list(filter, slice.before(), SLICE + SLICE / 4).stream()
                        .filter(job -> job.seq() >= slice.from())
                        .sorted(oldestFirst ? byAge : byAge.reversed())
                        .toList())
                .chain(found -> commands.run(ChangeMany.of(action, filter, found)));
    }
}
