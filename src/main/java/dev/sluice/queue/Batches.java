package dev.sluice.queue;

import dev.sluice.engine.command.CancelBatch;
import dev.sluice.engine.command.ChangeMany;
import dev.sluice.engine.command.RetryBatch;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.queue.request.Paging;
import dev.sluice.queue.view.BatchView;
import dev.sluice.queue.view.Page;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What can be done with a batch once it is stored. */
@Singleton
public class Batches {
    private final Reader reader;
    private final Commands commands;
    private final Watchers watchers;

    Batches(Reader reader, Commands commands, Watchers watchers) {
        this.reader = reader;
        this.commands = commands;
        this.watchers = watchers;
    }

    /** The batch as soon as it is finished, or as it stands after {@code wait}. */
    public Uni<BatchView> get(String id, Duration wait) {
        return watchers.await(id, wait, tables -> read(tables, id), Batch::isFinished)
                .map(BatchView::of);
    }

    /** Refuses a batch with a member outside the scope. One that is not there is left to the call that follows. */
    public Uni<Void> check(String id, QueueScope scope) {
        return reader.read(tables -> tables.batches().byId(id))
                .invoke(batch -> batch.ifPresent(found -> found.queues().forEach(scope::check)))
                .replaceWithVoid();
    }

    /** Those that lie wholly within the scope. */
    public Uni<Page<BatchView>> list(Paging paging, QueueScope scope) {
        return reader.read(tables ->
                        paging.fetch(tables.batches()::list, Batch::seq, batch -> scope.allowsAll(batch.queues())))
                .map(batches -> paging.page(batches, Batch::seq, BatchView::of));
    }

    /** Its first members, oldest first, each with the steps that come after it. */
    public Uni<List<Job>> members(String id) {
        return reader.read(tables -> members(tables, read(tables, id), null));
    }

    /** The ids of those of these batches in which a member {@linkplain Job#isCalledOff was called off}. */
    public Uni<Set<String>> cutShort(List<BatchView> batches) {
        return reader.read(tables -> batches.stream()
                .filter(batch -> batch.counts().cancelled() > 0)
                .map(BatchView::id)
                // Outside a workflow, the first one tells.
                .filter(id -> hasCalledOff(tables, id, 1) || hasCalledOff(tables, id, 2 * Limits.BATCH_JOBS))
                .collect(Collectors.toSet()));
    }

    /** Cancels the members that are unfinished. */
    public Uni<BatchView> cancel(String id) {
        return commands.run(new CancelBatch(id))
                .repeat()
                .whilst(batch -> !batch.isFinished())
                .collect()
                .last()
                .map(BatchView::of);
    }

    /** Reopens the failed members that fit. */
    public Uni<BatchView> retry(String id) {
        JobFilter failed = JobFilter.membersOf(id, State.FAILED);
        return reader.read(tables -> members(tables, read(tables, id), State.FAILED))
                .chain(members ->
                        commands.run(new RetryBatch(id, ChangeMany.of(ChangeMany.Action.RETRY, failed, members))))
                .map(BatchView::of);
    }

    /** The answer to a replay of its submit, without the jobs that have been spawned since. */
    static BatchView asSubmitted(Tables tables, String id) {
        Batch batch = read(tables, id);
        return BatchView.of(batch)
                .withJobs(members(tables, batch, null).stream()
                        .filter(job -> job.createdAt().equals(batch.createdAt()))
                        .map(Job::id)
                        .toList());
    }

    private static List<Job> members(Tables tables, Batch batch, @Nullable State state) {
        List<Job> members = new ArrayList<>(
                tables.jobs().list(JobFilter.membersOf(batch.id(), state), Long.MAX_VALUE, 2 * Limits.BATCH_JOBS));
        Collections.reverse(members);
        return members;
    }

    private static boolean hasCalledOff(Tables tables, String id, int amongNewest) {
        return tables.jobs().list(JobFilter.membersOf(id, State.CANCELLED), Long.MAX_VALUE, amongNewest).stream()
                .anyMatch(Job::isCalledOff);
    }

    private static Batch read(Tables tables, String id) {
        return tables.batches().byId(id).orElseThrow(() -> Unknown.batch(id));
    }
}
