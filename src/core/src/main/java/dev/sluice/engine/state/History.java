package dev.sluice.engine.state;

import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.store.AttemptTable;
import dev.sluice.store.Finished;
import dev.sluice.store.JobFilter;
import dev.sluice.store.StatsTable;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Removes finished jobs. A batch's members go with their batch, and an idempotency key with what it made. */
public final class History {
    private static final List<State> LEAST_MISSED_FIRST = List.of(State.SUCCEEDED, State.CANCELLED, State.FAILED);
    private static final int EVICTED_AT_ONCE = 16;

    private History() {}

    /**
     * Deletes a job at a user's wish, with its callbacks, which would keep what was to be erased. One that waits is cancelled
     * first, so that its batch goes on. The steps that need its outcome are cancelled too.
     */
    public static Job erase(Commit commit, Job job) {
        if (job.state() == State.RUNNING) {
            throw Refusal.wrongState("the job is running; cancel it first, or wait until it ends");
        }
        Job ended = job.state().isFinal()
                ? job
                : commit.moves.change(job, job.withoutCallback().cancelled(commit.now()));
        commit.moves.workflows.lose(ended);
        delete(commit, ended);
        if (job.spec().callback() != null) {
            JobFilter callbacks = JobFilter.labelled(List.of(Map.entry(Callback.LABEL, job.id())));
            for (Job callback :
                    commit.adopt(commit.flushed().jobs().list(callbacks, Long.MAX_VALUE, Limits.ATTEMPTS))) {
                delete(commit, callback.state().isFinal() ? callback : commit.moves.cancel(callback));
            }
        }
        return ended;
    }

    /** Forgets a job that was seen to be old enough, unless it has changed since. */
    public static void forgetJob(Commit commit, Finished seen) {
        commit.job(seen.seq())
                .filter(job -> seen.at().equals(job.finishedAt())
                        && job.batch() == null
                        && job.parents().joiners().isEmpty())
                .ifPresent(job -> forget(commit, job));
    }

    /** As for a job, but no more than so many of its members at a time. Says how many. */
    public static int forgetBatch(Commit commit, Finished seen, int most) {
        Batch batch = commit.batch(seen.seq()).orElse(null);
        if (batch == null || !(batch.isBeingRemoved() || seen.at().equals(batch.finishedAt()))) {
            return 0;
        }
        keepUnlessEmpty(commit, batch.beingRemoved());
        commit.rows.deletedIds.add(batch.id());
        List<Job> members =
                commit.adopt(commit.flushed().jobs().list(JobFilter.membersOf(batch.id(), null), Long.MAX_VALUE, most));
        // Each is read anew, since one that goes lets go of its children.
        members.forEach(member -> forget(commit, commit.job(member.seq()).orElseThrow()));
        return members.size();
    }

    /** In a store that is bounded in bytes, history gives way to new work. Says whether this many bytes are free. */
    static boolean makeRoom(Commit commit, long bytes) {
        while (commit.spareBytes() < bytes) {
            if (!evictSome(commit)) {
                return false;
            }
            commit.flushed();
        }
        return true;
    }

    /** A job that stood in for a spawned duplicate, and what it spawned, can be needed by another workflow. It then joins that. One that a parent may yet join outlives its batch. */
    private static void forget(Commit commit, Job job) {
        Batch needing = commit.moves.workflows.needing(job).orElse(null);
        if (needing == null && job.parents().joiners().isEmpty()) {
            delete(commit, job);
            return;
        }
        leaveBatch(commit, job);
        commit.rows.jobs.put(job.seq(), job.inBatch(needing == null ? null : needing.id()));
        if (needing != null) {
            commit.rows.batches.put(needing.seq(), needing.joinedBy(job));
        }
    }

    /** Deletes a final job, with all that belongs to it. A batch goes with its last member. */
    private static void delete(Commit commit, Job job) {
        if (job.state() != State.SUCCEEDED) {
            commit.moves.children.releaseAll(job);
        }
        AllRows rows = commit.rows;
        rows.jobs.put(job.seq(), null);
        rows.payloads.put(job.seq(), null);
        rows.results.put(job.seq(), null);
        rows.checkpoints.put(job.seq(), null);
        rows.stacks.put(job.seq(), null);
        if (job.upstream() != null) {
            rows.deletedSteps.add(job.seq());
        }
        // A job that has failed for damage to its row may not know of its history.
        if (AttemptTable.hasSomeOf(job) || job.steps().last() > 0 || job.state() == State.FAILED) {
            commit.weigh(job.steps().weight());
            rows.deletedHistories.add(job.seq());
        }
        if (job.logEnd().lines() > 0 || job.state() == State.FAILED) {
            commit.weigh(Math.min(job.logEnd().bytes(), Limits.LOG_BYTES));
            rows.deletedLogs.add(job.seq());
        }
        rows.deletedIds.add(job.id());
        commit.queue(job.spec().queue()).moved(job, null);
        leaveBatch(commit, job);
    }

    private static void leaveBatch(Commit commit, Job job) {
        commit.moves.batchOf(job).ifPresent(batch -> keepUnlessEmpty(commit, batch.leftBy(job)));
    }

    private static void keepUnlessEmpty(Commit commit, Batch batch) {
        boolean empty = batch.counts().total() == 0;
        commit.rows.batches.put(batch.seq(), empty ? null : batch);
        if (empty) {
            commit.rows.deletedIds.add(batch.id());
        }
    }

    private static boolean evictSome(Commit commit) {
        Tables tables = commit.flushed();
        // What finished just now is spared, because its caller has yet to read it.
        Map<String, Instant> cutoffs = new HashMap<>();
        tables.counts().all().keySet().forEach(queue -> cutoffs.put(queue, commit.now()));
        for (State state : LEAST_MISSED_FIRST) {
            List<Finished> jobs = tables.jobs().finishedBefore(state, cutoffs, EVICTED_AT_ONCE);
            if (!jobs.isEmpty()) {
                jobs.stream()
                        .sorted(Comparator.comparing(Finished::at))
                        .limit(EVICTED_AT_ONCE)
                        .forEach(job -> forgetJob(commit, job));
                return true;
            }
            Optional<Finished> batch = state == State.CANCELLED
                    ? Optional.empty()
                    : tables.batches().finishedBefore(state == State.SUCCEEDED, cutoffs, 1).stream()
                            .min(Comparator.comparing(Finished::at));
            if (batch.isPresent()) {
                forgetBatch(commit, batch.get(), Integer.MAX_VALUE);
                return true;
            }
        }
        // The figures go last, and the finest first.
        long spare = commit.spareBytes();
        for (StatsTable.Span span : StatsTable.Span.values()) {
            commit.rows.forgetStats(span, Instant.MAX);
            if (commit.spareBytes() > spare) {
                return true;
            }
        }
        return false;
    }
}
