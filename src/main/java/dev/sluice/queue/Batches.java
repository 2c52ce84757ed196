package dev.sluice.queue;

import dev.sluice.engine.command.CancelBatch;
import dev.sluice.engine.command.ChangeMany;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.queue.request.Paging;
import dev.sluice.queue.view.BatchView;
import dev.sluice.queue.view.Member;
import dev.sluice.queue.view.Page;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What can be done with a batch once it is stored. */
@Singleton
public class Batches {
    /** With the start of its error, and its part of the page. */
    private static final long BYTES_A_MEMBER = 1000;

    private final Reader reader;
    private final Commands commands;
    private final Watchers watchers;
    private final BulkActions bulk;

    Batches(Reader reader, Commands commands, Watchers watchers, BulkActions bulk) {
        this.bulk = bulk;
        this.reader = reader;
        this.commands = commands;
        this.watchers = watchers;
    }

    /** The batch as soon as it is finished, or as it stands after {@code wait}. */
    public Uni<BatchView> get(String id, Duration wait) {
        return watchers.await(id, wait, tables -> BatchView.of(read(tables, id)));
    }

    /** Refuses a batch with a member outside the scope. One that is not there is left to the call that follows. */
    public Uni<Void> check(String id, QueueScope scope) {
        return reader.read(tables -> tables.batches().byId(id))
                .invoke(batch -> batch.ifPresent(found -> found.queues().forEach(scope::check)))
                .replaceWithVoid();
    }

    /** Those that lie wholly within the scope. */
    public Uni<Page<BatchView>> list(Paging paging, QueueScope scope) {
        return reader.answer(
                List.of("batches", paging, scope),
                tables -> paging.page(
                        tables.batches().scan(paging.before()).filter(batch -> scope.allowsAll(batch.queues())),
                        Batch::seq,
                        batch -> Callback.length(batch.callback()),
                        BatchView::of));
    }

    /** Its first members, oldest first, each with the steps that come after it. */
    public Uni<List<Member>> members(String id) {
        return reader.largeAnswer(
                List.of("members", id),
                tables -> members(tables, JobFilter.membersOf(read(tables, id).id(), null))
                        .map(Member::of)
                        .toList(),
                members -> BYTES_A_MEMBER * members.size());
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

    /** Reopens the failed members that fit: together, so that the batch does not finish again in between. */
    public Uni<BatchView> retry(String id) {
        return reader.read(tables -> {
                    JobFilter failed = JobFilter.membersOf(read(tables, id).id(), State.FAILED);
                    return ChangeMany.of(ChangeMany.Action.RETRY, failed, members(tables, failed));
                })
                .chain(bulk::change)
                .chain(() -> reader.answerAfterChange(id, tables -> BatchView.of(read(tables, id))));
    }

    private static Stream<Job> members(Tables tables, JobFilter filter) {
        return tables.jobs()
                .scan(tables.jobs().newest(filter, Long.MAX_VALUE, 2 * Limits.BATCH_JOBS).stream()
                        .sorted());
    }

    static Batch read(Tables tables, String id) {
        return tables.batches().byId(id).orElseThrow(() -> Unknown.batch(id));
    }
}
