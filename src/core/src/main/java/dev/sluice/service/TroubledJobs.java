package dev.sluice.service;

import static dev.sluice.job.Refusal.Reason.NOT_FOUND;

import dev.sluice.engine.Caller;
import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.service.request.Paging;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.Page;
import dev.sluice.store.Finished;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Finds the jobs that have failed lately, and those that are being tried again. */
public final class TroubledJobs {
    private final Reader reader;

    public TroubledJobs(Reader reader) {
        this.reader = reader;
    }

    /** The jobs that wait for another attempt or are making it, in each queue that has any. */
    public CompletableFuture<Map<String, Counts>> countRetrying(Caller caller) {
        return reader.read(caller, tables -> tables.jobs().retryingByQueue());
    }

    /** Those that {@link #countRetrying} counts, newest first. */
    public CompletableFuture<Page<JobSummary>> retrying(Caller caller, String queue, Paging paging) {
        return reader.answer(caller, List.of("retrying", queue, paging), tables -> {
            Queues.row(tables, queue, NOT_FOUND);
            return paging.page(
                    tables.jobs()
                            .scan(tables.jobs().retrying(queue, paging.before(), paging.rowsToFetch()).stream())
                            .map(tables.attempts()::complete),
                    Job::seq,
                    Job::bytes,
                    JobSummary::of);
        });
    }

    /** By when they failed, the latest first. */
    public CompletableFuture<List<JobSummary>> lastFailed(Caller caller, QueueScope scope, int limit) {
        return reader.read(caller, tables -> {
            List<String> queues = tables.counts().all().entrySet().stream()
                    .filter(queue -> scope.allows(queue.getKey())
                            && Counts.sum(queue.getValue().values()).failed() > 0)
                    .map(Map.Entry::getKey)
                    .toList();
            return tables.jobs()
                    .scan(tables.jobs().lastFailed(queues, limit).stream()
                            .sorted(Comparator.comparing(Finished::at)
                                    .thenComparing(Finished::seq)
                                    .reversed())
                            .limit(limit)
                            .map(Finished::seq))
                    .map(JobSummary::of)
                    .toList();
        });
    }
}
