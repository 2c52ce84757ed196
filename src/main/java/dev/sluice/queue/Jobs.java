package dev.sluice.queue;

import dev.sluice.engine.command.Cancel;
import dev.sluice.engine.command.Delete;
import dev.sluice.engine.command.Retry;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Errors;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Names;
import dev.sluice.job.QueueScope;
import dev.sluice.job.RawJson;
import dev.sluice.job.Refusal;
import dev.sluice.queue.request.JobTypes;
import dev.sluice.queue.request.Paging;
import dev.sluice.queue.view.JobSummary;
import dev.sluice.queue.view.JobView;
import dev.sluice.queue.view.Page;
import dev.sluice.queue.view.StepResult;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What can be done with a job once it is stored. */
@Singleton
public class Jobs {
    /** A page of results ends early once it is this large. */
    private static final long RESULTS_BYTES = 8L * Limits.MIB;

    private final Reader reader;
    private final Commands commands;
    private final Watchers watchers;
    private final JobTypes types;

    Jobs(Reader reader, Commands commands, Watchers watchers, JobTypes types) {
        this.reader = reader;
        this.commands = commands;
        this.watchers = watchers;
        this.types = types;
    }

    /** The job as soon as it is final, or as it stands after {@code wait}. */
    public Uni<JobView> get(String id, Duration wait) {
        return watchers.await(
                Ids.plain(id), wait, tables -> WholeJob.read(tables, id).view());
    }

    /** Refuses a job outside the scope. One that is not there is left to the call that follows. */
    public Uni<Void> check(String id, QueueScope scope) {
        return reader.read(tables -> tables.jobs().byId(id))
                .invoke(job -> job.ifPresent(found -> scope.check(found.spec().queue())))
                .replaceWithVoid();
    }

    public Uni<Page<JobSummary>> list(JobFilter filter, Paging paging) {
        return reader.answer(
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
    public Uni<Page<StepResult>> results(String id, Paging paging, QueueScope scope) {
        return reader.answer(List.of(id, paging, scope), tables -> {
            Job step = tables.jobs().byId(id).orElseThrow(() -> Unknown.job(id));
            scope.check(step.spec().queue());
            if (step.upstream() != null
                    && step.upstream().deleted() != null
                    && !step.state().isFinal()) {
                throw Refusal.wrongState("the job's results are incomplete: "
                        + Errors.partialInputs(step.upstream().deleted()));
            }
            long from = paging.before() == Long.MAX_VALUE ? 0 : paging.before();
            List<EdgeTable.Edge> edges = tables.edges().of(step.seq(), from, paging.rowsToFetch());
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

    public Uni<JobView> cancel(String id, QueueScope scope) {
        return commands.run(new Cancel(id, scope)).chain(this::view);
    }

    /** Reopens a failed or cancelled job, which needs room like a new one; or runs a scheduled job now. */
    public Uni<JobView> retry(String id, QueueScope scope) {
        return commands.run(new Retry(id, scope)).chain(this::view);
    }

    public Uni<Void> delete(String id, QueueScope scope) {
        return commands.run(new Delete(id, scope)).replaceWithVoid();
    }

    /** The sequence numbers of a page of jobs. If the first is empty because the filter names a queue or type that there is not, a refusal. */
    List<Long> find(Tables tables, JobFilter filter, long before, int limit) {
        List<Long> jobs = tables.jobs().newest(checked(filter), before, limit);
        if (jobs.isEmpty() && before == Long.MAX_VALUE) {
            refuseUnknownNames(tables, filter);
        }
        return jobs;
    }

    /** The job as its command left it. */
    private Uni<JobView> view(Job job) {
        return reader.answerAfterChange(
                job.id(), tables -> WholeJob.of(tables, job).view());
    }

    /** Not every store can look for text that no job can hold. */
    private static JobFilter checked(JobFilter filter) {
        Optional.ofNullable(filter.key()).ifPresent(key -> Names.key("key", key));
        Optional.ofNullable(filter.batch()).ifPresent(batch -> Names.name("batch", batch));
        Optional.ofNullable(filter.queue()).ifPresent(queue -> Queues.name("queue", queue));
        Optional.ofNullable(filter.type()).ifPresent(type -> Names.name("type", type));
        Optional.ofNullable(filter.queue()).ifPresent(filter.scope()::check);
        Optional.ofNullable(filter.error()).ifPresent(error -> Names.key("error", error));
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
