package dev.sluice.queue.ledger;

import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.job.Payload;
import dev.sluice.job.RawJson;
import dev.sluice.store.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The jobs and batches of one transaction. Changes gather here, and reach the store as a few bulk statements. */
final class Rows {
    /** About what a store spends on a job beside its payload. */
    static final int JOB_OVERHEAD_BYTES = 1024;

    private final Transaction transaction;

    private final Map<String, Job> jobs = new HashMap<>();
    private final Map<String, Batch> batches = new HashMap<>();
    private final Map<Long, Payload> payloads = new HashMap<>();

    private final Map<String, Job> newJobs = new LinkedHashMap<>();
    private final Map<String, Job> changedJobs = new LinkedHashMap<>();
    private final Map<String, Batch> changedBatches = new LinkedHashMap<>();
    private final Map<Long, Payload> newPayloads = new LinkedHashMap<>();
    private final Map<Long, Optional<RawJson>> changedResults = new LinkedHashMap<>();
    private long unwrittenBytes;

    Rows(Transaction transaction) {
        this.transaction = transaction;
    }

    /** Fetches jobs that have not been touched yet, in one query for all that are not known. */
    void load(Collection<String> ids, RunningJobs known) {
        List<String> unknown = new ArrayList<>();
        for (String id : ids) {
            Job job = known.find(id);
            if (job == null) {
                unknown.add(id);
            } else {
                jobs.put(id, job);
            }
        }
        fetch(unknown);
    }

    Optional<Job> job(String id) {
        if (!jobs.containsKey(id)) {
            fetch(List.of(id));
        }
        return Optional.ofNullable(jobs.get(id));
    }

    Collection<Job> arrivals() {
        return newJobs.values();
    }

    Collection<Job> touched() {
        return jobs.values();
    }

    Optional<Batch> batch(String id) {
        if (!batches.containsKey(id)) {
            transaction.batches().find(List.of(id)).forEach(batch -> batches.put(id, batch));
        }
        return Optional.ofNullable(batches.get(id));
    }

    /** At least the payloads of these jobs. */
    Map<Long, Payload> payloads(List<Job> wanted) {
        List<Long> missing = wanted.stream()
                .map(Job::seq)
                .filter(seq -> !payloads.containsKey(seq))
                .toList();
        if (!missing.isEmpty()) {
            payloads.putAll(transaction.payloads().find(missing));
        }
        return payloads;
    }

    void insert(Job job, Payload payload) {
        jobs.put(job.id(), job);
        newJobs.put(job.id(), job);
        payloads.put(job.seq(), payload);
        newPayloads.put(job.seq(), payload);
        unwrittenBytes += payload.bytes() + JOB_OVERHEAD_BYTES;
    }

    void update(Job job) {
        jobs.put(job.id(), job);
        if (newJobs.replace(job.id(), job) == null) {
            changedJobs.put(job.id(), job);
        }
    }

    void saveResult(Job job, @Nullable RawJson result) {
        changedResults.put(job.seq(), Optional.ofNullable(result));
        unwrittenBytes += result == null ? 0 : result.bytes().length;
    }

    void save(Batch batch) {
        batches.put(batch.id(), batch);
        changedBatches.put(batch.id(), batch);
    }

    /** Deletes jobs, with all that belongs to them. */
    void delete(List<Job> gone) {
        flush();
        List<String> ids = gone.stream().map(Job::id).toList();
        ids.forEach(jobs::remove);
        transaction.jobs().delete(gone);
        transaction.payloads().delete(gone.stream().map(Job::seq).toList());
        transaction.receipts().deleteFor(ids);
    }

    void delete(Batch gone) {
        flush();
        batches.remove(gone.id());
        transaction.batches().delete(gone);
        transaction.receipts().deleteFor(List.of(gone.id()));
    }

    long spareBytes() {
        return transaction.spareBytes() - unwrittenBytes;
    }

    void flush() {
        transaction.jobs().insert(newJobs.values());
        transaction.jobs().update(changedJobs.values());
        transaction.payloads().insert(newPayloads);
        transaction.payloads().saveResults(changedResults);
        transaction.batches().save(changedBatches.values());
        newJobs.clear();
        changedJobs.clear();
        newPayloads.clear();
        changedResults.clear();
        changedBatches.clear();
        unwrittenBytes = 0;
    }

    private void fetch(List<String> ids) {
        transaction.jobs().find(ids).forEach(job -> jobs.put(job.id(), job));
    }
}
