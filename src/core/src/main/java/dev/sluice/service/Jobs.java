package dev.sluice.service;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.ChangeJob;
import dev.sluice.engine.command.EditAndRetry;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.Reserve;
import dev.sluice.engine.command.RetryFrom;
import dev.sluice.engine.command.Submit;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Errors;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Names;
import dev.sluice.job.NewJob;
import dev.sluice.job.Payload;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.StepResult;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.request.BuiltInTypes;
import dev.sluice.service.request.Paging;
import dev.sluice.service.request.Submissions;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.JobView;
import dev.sluice.service.view.LogView;
import dev.sluice.service.view.Page;
import dev.sluice.store.Asked;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What can be done with one job, from its submit on. */
public final class Jobs {
    @JsonShape
    public record Reservation(String id) {}

    /** A submit's job. It is not new after a repeat, or if another had the unique name. */
    public record Submitted(JobView job, boolean isNew) {}

    /** A page of results ends early once it is this large. */
    private static final long RESULTS_BYTES = 8L * Limits.MIB;

    private final Reader reader;
    private final Engine engine;
    private final Watchers watchers;
    private final BuiltInTypes types;
    private final Submissions submissions;
    private final Tracing tracing;

    public Jobs(
            Reader reader,
            Engine engine,
            Watchers watchers,
            BuiltInTypes types,
            Submissions submissions,
            Tracing tracing) {
        this.tracing = tracing;
        this.reader = reader;
        this.engine = engine;
        this.watchers = watchers;
        this.types = types;
        this.submissions = submissions;
    }

    /** Answers once the job is stored. A caller that hangs up while it waits for room gives up its place. */
    public CompletableFuture<JobView> submit(
            Caller caller, NewJob job, @Nullable IdempotencyKey idempotency, QueueScope scope) {
        scope.check(job.spec().queue());
        return tracing.submit(job, traced -> run(caller, new Submit(traced, idempotency)));
    }

    /** As {@link #submit}, for a person, who has to be told if the job is not a new one. */
    public CompletableFuture<Submitted> submitTelling(
            Caller caller, NewJob job, @Nullable IdempotencyKey idempotency, QueueScope scope) {
        scope.check(job.spec().queue());
        AtomicBoolean isNew = new AtomicBoolean();
        return tracing.submit(
                        job,
                        traced -> engine.run(caller, new Submit(traced, idempotency))
                                .thenCompose(accepted -> {
                                    isNew.set(accepted.stored() != null);
                                    return view(caller, accepted, job);
                                }))
                .thenApply(view -> new Submitted(view, isNew.get()));
    }

    /** For a process that is stopping: a job that was reserved is stored even if its queue is full. */
    public CompletableFuture<JobView> submitLast(Caller caller, NewJob job, @Nullable IdempotencyKey idempotency) {
        return run(caller, new Submit(job, idempotency, true));
    }

    private CompletableFuture<JobView> run(Caller caller, Submit submit) {
        return engine.run(caller, submit).thenCompose(accepted -> view(caller, accepted, submit.job()));
    }

    private CompletableFuture<JobView> view(Caller caller, Submit.Accepted accepted, NewJob sent) {
        return accepted.stored() != null
                ? CompletableFuture.completedFuture(
                        JobView.of(accepted.stored(), sent.payload().input()))
                : reader.answerAfterChange(caller, accepted.id(), tables -> read(tables, accepted.id()));
    }

    /** Refuses a job that a submit would, room apart. Gives the id that it gets if it is submitted with this key. */
    public CompletableFuture<Reservation> reserve(
            Caller caller, NewJob job, @Nullable IdempotencyKey idempotency, QueueScope scope) {
        scope.check(job.spec().queue());
        return engine.run(caller, new Reserve(job, idempotency)).thenApply(Reservation::new);
    }

    /** The job as soon as it is final, or as it stands after {@code wait}. */
    public CompletableFuture<JobView> get(Caller caller, String id, Duration wait) {
        return watchers.await(caller, Ids.plain(id), wait, tables -> read(tables, id));
    }

    /** Refuses a job outside the scope. One that is not there is left to the call that follows. */
    public CompletableFuture<Void> check(Caller caller, String id, QueueScope scope) {
        return reader.read(caller, tables -> tables.jobs().byId(id))
                .thenAccept(
                        job -> job.ifPresent(found -> scope.check(found.spec().queue())));
    }

    public CompletableFuture<Page<JobSummary>> list(Caller caller, JobFilter filter, Paging paging) {
        return reader.answer(
                caller,
                List.of(filter, paging),
                tables -> paging.page(
                        tables.jobs()
                                .scan(find(tables, filter, paging.before(), paging.rowsToFetch()).stream())
                                .map(tables.attempts()::complete),
                        Job::seq,
                        Job::bytes,
                        JobSummary::of));
    }

    /** What became of the jobs that this one comes after, in the order given, and then of those that they spawned. */
    public CompletableFuture<Page<StepResult>> results(Caller caller, String id, Paging paging, QueueScope scope) {
        return reader.answer(caller, List.of(id, paging, scope), tables -> {
            Job step = row(tables, id, scope);
            if (step.upstream() != null
                    && step.upstream().deleted() != null
                    && !step.state().isFinal()) {
                throw Refusal.wrongState("the job's results are incomplete: "
                        + Errors.partialInputs(step.upstream().deleted()));
            }
            List<EdgeTable.Edge> edges = tables.edges().of(step.seq(), paging.after(), paging.rowsToFetch());
            Map<Long, StepResult> earlier = tables.jobs()
                    .scan(edges.stream().map(EdgeTable.Edge::after))
                    .filter(job -> scope.allows(job.spec().queue()))
                    .collect(Collectors.toMap(
                            Job::seq,
                            job -> new StepResult(job.id(), job.spec().options().name(), job.state(), null)));
            List<StepResult> items = new ArrayList<>();
            int read = 0;
            for (long bytes = 0; read < Math.min(edges.size(), paging.limit()) && bytes < RESULTS_BYTES; read++) {
                long seq = edges.get(read).after();
                StepResult job = earlier.get(seq);
                if (job != null) {
                    RawJson result = tables.results().get(seq).orElse(null);
                    items.add(new StepResult(job.id(), job.name(), job.state(), result));
                    bytes += result == null ? 0 : result.bytes().length;
                }
            }
            return new Page<>(
                    items,
                    read < edges.size() ? Long.toString(edges.get(read - 1).place()) : null);
        });
    }

    /** What a job's handlers have logged, oldest first. */
    public CompletableFuture<Page<LogView>> logs(Caller caller, String id, Paging paging, QueueScope scope) {
        return reader.answer(caller, List.of(LogView.class, id, paging, scope), tables -> {
            Job job = row(tables, id, scope);
            return paging.page(LogView.read(tables, job, paging.after()), LogView::number, line -> line);
        });
    }

    /** All pages of {@link #results}. */
    public CompletableFuture<List<StepResult>> allResults(Caller caller, String id) {
        List<StepResult> all = new ArrayList<>();
        AtomicReference<@Nullable String> cursor = new AtomicReference<>();
        return Futures.repeat(() -> results(caller, id, Paging.of(cursor.get(), Paging.MAX_LIMIT), QueueScope.ALL)
                        .thenApply(page -> {
                            all.addAll(page.items());
                            cursor.set(page.next());
                            return page.next() != null;
                        }))
                .thenApply(done -> all);
    }

    public CompletableFuture<JobView> cancel(Caller caller, String id, QueueScope scope) {
        return engine.run(caller, new ChangeJob(JobAction.CANCEL, id, scope)).thenCompose(job -> view(caller, job));
    }

    /** Reopens a failed or cancelled job, which needs room like a new one; or runs a scheduled job now. */
    public CompletableFuture<JobView> retry(Caller caller, String id, QueueScope scope) {
        return engine.run(caller, new ChangeJob(JobAction.RETRY, id, scope)).thenCompose(job -> view(caller, job));
    }

    /** As {@link #retry}, once a durable function has forgotten this step and all later ones. */
    public CompletableFuture<JobView> retryFrom(Caller caller, String id, String step, QueueScope scope) {
        return engine.run(caller, new RetryFrom(id, Names.step("from", step), scope))
                .thenCompose(job -> view(caller, job));
    }

    /** As {@link #retry} or {@link #retryFrom}, once a JSON merge patch has been applied to its input. */
    public CompletableFuture<JobView> editAndRetry(
            Caller caller, String id, RawJson patch, @Nullable String step, QueueScope scope) {
        String from = step == null ? null : Names.step("from", step);
        return reader.largeAnswer(
                        caller,
                        List.of(EditAndRetry.class, id),
                        tables -> {
                            Job job = row(tables, id, scope);
                            Payload stored = tables.payloads().get(job.seq()).orElseThrow(() -> Unknown.job(id));
                            return new EditAndRetry(
                                    id, stored.input(), submissions.edited(job.spec(), stored, patch), from);
                        },
                        EditAndRetry::bytes)
                .thenCompose(edit -> engine.run(caller, edit))
                .thenCompose(job -> view(caller, job));
    }

    /** Submits a copy of a final job, and gives the copy. */
    public CompletableFuture<JobView> replay(Caller caller, String id, QueueScope scope) {
        return engine.run(caller, new ChangeJob(JobAction.REPLAY, id, scope)).thenCompose(job -> view(caller, job));
    }

    public CompletableFuture<Void> delete(Caller caller, String id, QueueScope scope) {
        return engine.run(caller, new ChangeJob(JobAction.DELETE, id, scope)).thenAccept(done -> {});
    }

    /** The sequence numbers of a page of jobs. If the first is empty because the filter names a queue or type that there is not, a refusal. */
    List<Long> find(Tables tables, JobFilter filter, long before, int limit) {
        List<Long> jobs = tables.jobs().newest(checked(filter), before, limit);
        if (jobs.isEmpty() && before == Long.MAX_VALUE) {
            refuseUnknownNames(tables, filter);
        }
        return jobs;
    }

    /** The job that a request names. */
    static Job row(Tables tables, String id, QueueScope scope) {
        Job job = tables.jobs().byId(id).orElseThrow(() -> Unknown.job(id));
        scope.check(job.spec().queue());
        return job;
    }

    private static JobView read(Tables tables, String id) {
        Asked<Optional<Job>> row = tables.jobs().ask(id);
        return JobView.read(tables, Ids.seq(Ids.plain(id)), () -> row.await().orElseThrow(() -> Unknown.job(id)));
    }

    /** The job as its command left it. */
    private CompletableFuture<JobView> view(Caller caller, Job job) {
        return reader.answerAfterChange(caller, job.id(), tables -> JobView.read(tables, job.seq(), () -> job));
    }

    /** Not every store can look for text that no job can hold. */
    private static JobFilter checked(JobFilter filter) {
        Optional.ofNullable(filter.key()).ifPresent(key -> Names.key("key", key));
        Optional.ofNullable(filter.batch()).ifPresent(batch -> Names.name("batch", batch));
        Optional.ofNullable(filter.queue()).ifPresent(queue -> Queues.name("queue", queue));
        Optional.ofNullable(filter.type()).ifPresent(type -> Names.name("type", type));
        Optional.ofNullable(filter.queue()).ifPresent(filter.scope()::check);
        Optional.ofNullable(filter.error()).ifPresent(error -> Names.key("error", error));
        Optional.ofNullable(filter.origin().schedule()).ifPresent(schedule -> Names.name("schedule", schedule));
        Optional.ofNullable(filter.origin().parent()).ifPresent(parent -> Names.name("parent", parent));
        Optional.ofNullable(filter.origin().unique()).ifPresent(unique -> Names.key("unique", unique));
        Refusal.within("the number of labels", filter.labels().size(), 0, Limits.LABELS);
        filter.labels().forEach(label -> Names.label(label.getKey(), label.getValue()));
        return filter;
    }

    /** Only for an empty list: jobs outlive a deleted queue, and a type that has been removed. */
    private void refuseUnknownNames(Tables tables, JobFilter filter) {
        if (filter.queue() != null) {
            Queues.row(tables, filter.queue(), Refusal.Reason.INVALID);
        }
        String type = filter.type();
        if (type != null
                && types.find(type).isEmpty()
                && tables.types().get(type).isEmpty()) {
            throw Unknown.type(tables, types.names(), type, Refusal.Reason.INVALID);
        }
    }
}
