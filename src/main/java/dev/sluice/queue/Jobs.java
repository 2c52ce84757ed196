package dev.sluice.queue;

import dev.sluice.job.Job;
import dev.sluice.job.Names;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.queue.ledger.Demand;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.LedgerRules;
import dev.sluice.queue.ledger.QueueBook;
import dev.sluice.queue.ledger.Reader;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.queue.request.JobTypes;
import dev.sluice.queue.request.Paging;
import dev.sluice.queue.view.JobSummary;
import dev.sluice.queue.view.JobView;
import dev.sluice.queue.view.Page;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What can be done with a job once it is stored. */
@Singleton
public class Jobs {
    private final Reader reader;
    private final Writer writer;
    private final Watchers watchers;
    private final Producers producers;
    private final JobTypes types;
    private final LedgerRules rules;

    Jobs(Reader reader, Writer writer, Watchers watchers, Producers producers, JobTypes types, LedgerRules rules) {
        this.reader = reader;
        this.writer = writer;
        this.watchers = watchers;
        this.producers = producers;
        this.types = types;
        this.rules = rules;
    }

    /** The job as soon as it is final, or as it stands after {@code wait}. */
    public Uni<JobView> get(String id, Duration wait) {
        return watchers.await(
                        id,
                        wait,
                        tables -> WholeJob.read(tables, id),
                        whole -> whole.job().state().isFinal())
                .map(WholeJob::view);
    }

    public Uni<Page<JobSummary>> list(JobFilter filter, Paging paging) {
        return reader.read(tables -> {
                    List<Job> jobs = tables.jobs().list(checked(filter), paging.before(), paging.rowsToFetch());
                    if (jobs.isEmpty()) {
                        refuseUnknownNames(tables, filter);
                    }
                    return jobs;
                })
                .map(jobs -> paging.page(jobs, Job::seq, JobSummary::of));
    }

    public Uni<JobView> cancel(String id) {
        return writer.change(ledger -> {
                    Job job = stored(ledger, id);
                    ledger.change(job, job.cancelled(ledger.now()));
                    return WholeJob.read(ledger.tables(), id);
                })
                .map(WholeJob::view);
    }

    /** Reopens a failed or cancelled job, which needs room like a new one; or runs a scheduled job now. */
    public Uni<JobView> retry(String id) {
        return reader.read(tables -> WholeJob.read(tables, id))
                .chain(whole -> producers.admit(
                        new Retry(id, Demand.toReopen(whole.job().spec()))))
                .map(WholeJob::view);
    }

    /** Reopens those of these failed jobs that fit, without waiting or passing a producer that waits. */
    static void retryThoseThatFit(Ledger ledger, List<Job> failed) {
        for (Job job : failed) {
            boolean queueExists = ledger.queues().find(job.spec().queue()).isPresent();
            if (queueExists && ledger.room().shortage(Demand.toReopen(job.spec())) == null) {
                ledger.change(job, job.retried(ledger.now()));
            }
        }
    }

    /** Not every store can look for text that no job can hold. */
    private static JobFilter checked(JobFilter filter) {
        Optional.ofNullable(filter.key()).ifPresent(key -> Names.key("key", key));
        Optional.ofNullable(filter.batch()).ifPresent(batch -> Names.name("batch", batch));
        Optional.ofNullable(filter.queue()).ifPresent(queue -> Names.name("queue", queue));
        Optional.ofNullable(filter.type()).ifPresent(type -> Names.name("type", type));
        return filter;
    }

    /** Only for an empty list: jobs outlive a deleted queue, and a type that has been removed. */
    private void refuseUnknownNames(Tables tables, JobFilter filter) {
        if (filter.queue() != null) {
            new QueueBook(tables.queues(), rules.defaults()).named(filter.queue(), Refusal.Reason.INVALID);
        }
        if (filter.type() != null) {
            types.named(filter.type());
        }
    }

    private static Job stored(Ledger ledger, String id) {
        return ledger.job(id).orElseThrow(() -> WholeJob.unknown(id));
    }

    private record Retry(String id, Demand demand) implements Entry<WholeJob> {
        @Override
        public Optional<WholeJob> withoutRoom(Ledger ledger) {
            Job job = stored(ledger, id);
            if (job.state() != State.FAILED && job.state() != State.CANCELLED) {
                return Optional.of(enter(ledger));
            }
            ledger.queues().named(job.spec().queue(), Refusal.Reason.WRONG_STATE);
            return Optional.empty();
        }

        @Override
        public WholeJob enter(Ledger ledger) {
            Job job = stored(ledger, id);
            ledger.change(job, job.retried(ledger.now()));
            return WholeJob.read(ledger.tables(), id);
        }
    }
}
