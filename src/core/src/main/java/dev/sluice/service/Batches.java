package dev.sluice.service;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.CancelBatch;
import dev.sluice.engine.command.ChangeMany;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.NewBatch;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.service.request.Paging;
import dev.sluice.service.view.BatchView;
import dev.sluice.service.view.Member;
import dev.sluice.service.view.Page;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be done with a batch, from its submit on. */
public final class Batches {
    /** With the start of its error, and its part of the page. */
    private static final long BYTES_A_MEMBER = 1000;

    private final Reader reader;
    private final Engine engine;
    private final Watchers watchers;
    private final BulkActions bulk;
    private final Tracing tracing;

    public Batches(Reader reader, Engine engine, Watchers watchers, BulkActions bulk, Tracing tracing) {
        this.tracing = tracing;
        this.bulk = bulk;
        this.reader = reader;
        this.engine = engine;
        this.watchers = watchers;
    }

    /** Stores all the jobs or none. */
    public CompletableFuture<BatchView> submit(
            Caller caller, NewBatch batch, @Nullable IdempotencyKey idempotency, QueueScope scope) {
        batch.jobs().forEach(job -> scope.check(job.spec().queue()));
        return tracing.submit(
                batch,
                traced -> engine.run(caller, new SubmitBatch(traced, idempotency))
                        .thenCompose(accepted -> {
                            CompletableFuture<Batch> stored = accepted.stored() != null
                                    ? CompletableFuture.completedFuture(accepted.stored())
                                    : reader.read(caller, tables -> read(tables, accepted.id()));
                            return stored.thenApply(whole -> BatchView.of(whole).withJobs(accepted.jobs()));
                        }));
    }

    /** The batch as soon as it is finished, or as it stands after {@code wait}. */
    public CompletableFuture<BatchView> get(Caller caller, String id, Duration wait) {
        return watchers.await(caller, id, wait, tables -> BatchView.of(read(tables, id)));
    }

    /** Refuses a batch with a member outside the scope. One that is not there is left to the call that follows. */
    public CompletableFuture<Void> check(Caller caller, String id, QueueScope scope) {
        return reader.read(caller, tables -> tables.batches().byId(id))
                .thenAccept(batch -> batch.ifPresent(found -> found.queues().forEach(scope::check)));
    }

    /** Those that lie wholly within the scope. */
    public CompletableFuture<Page<BatchView>> list(Caller caller, Paging paging, QueueScope scope) {
        return reader.answer(
                caller,
                List.of("batches", paging, scope),
                tables -> paging.page(
                        tables.batches().scan(paging.before()).filter(batch -> scope.allowsAll(batch.queues())),
                        Batch::seq,
                        batch -> Callback.length(batch.callback()),
                        BatchView::of));
    }

    /** Its first members, oldest first, each with the steps that come after it. */
    public CompletableFuture<List<Member>> members(Caller caller, String id) {
        return reader.largeAnswer(
                caller,
                List.of("members", id),
                tables -> members(tables, JobFilter.membersOf(read(tables, id).id(), null))
                        .map(Member::of)
                        .toList(),
                members -> BYTES_A_MEMBER * members.size());
    }

    /** Cancels the members that are unfinished. */
    public CompletableFuture<BatchView> cancel(Caller caller, String id) {
        return engine.run(caller, new CancelBatch(id))
                .thenCompose(batch -> batch.isFinished()
                        ? CompletableFuture.completedFuture(BatchView.of(batch))
                        : cancel(caller, id));
    }

    /** Reopens the failed members that fit: together, so that the batch does not finish again in between. */
    public CompletableFuture<BatchView> retry(Caller caller, String id) {
        return reader.read(caller, tables -> {
                    JobFilter failed = JobFilter.membersOf(read(tables, id).id(), State.FAILED);
                    return ChangeMany.of(JobAction.RETRY, failed, members(tables, failed));
                })
                .thenCompose(many -> bulk.change(caller, many))
                .thenCompose(done -> reader.answerAfterChange(caller, id, tables -> BatchView.of(read(tables, id))));
    }

    private static Stream<Job> members(Tables tables, JobFilter filter) {
        return tables.jobs()
                .scan(tables.jobs().newest(filter, Long.MAX_VALUE, 2 * Limits.BATCH_JOBS).stream()
                        .sorted());
    }

    private static Batch read(Tables tables, String id) {
        return tables.batches().byId(id).orElseThrow(() -> Unknown.batch(id));
    }
}
