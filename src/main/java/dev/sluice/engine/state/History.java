package dev.sluice.engine.state;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Forgets finished jobs. A batch's members go with their batch, and an idempotency key with what it made. */
public final class History {
    private static final List<State> LEAST_MISSED_FIRST = List.of(State.SUCCEEDED, State.CANCELLED, State.FAILED);
    private static final int EVICTED_AT_ONCE = 16;

    private History() {}

    /** Forgets a job that was seen to be old enough, unless it has changed since. */
    public static void forget(Commit commit, Job seen) {
        commit.job(seen.id())
                .filter(job -> Objects.equals(job.finishedAt(), seen.finishedAt()))
                .ifPresent(commit.moves()::delete);
    }

    /** As for a job, but no more than so many of its members at a time. Says how many. */
    public static int forget(Commit commit, Batch seen, int most) {
        Optional<Batch> batch =
                commit.batch(seen.id()).filter(same -> Objects.equals(same.finishedAt(), seen.finishedAt()));
        if (batch.isEmpty()) {
            return 0;
        }
        commit.moves().keepUnlessEmpty(batch.get());
        List<Job> members =
                commit.adopt(commit.stored().jobs().list(JobFilter.membersOf(seen.id(), null), Long.MAX_VALUE, most));
        members.forEach(commit.moves()::delete);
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

    private static boolean evictSome(Commit commit) {
        Tables tables = commit.flushed();
        // What finished just now is spared, because its caller has yet to read it.
        Map<String, Instant> cutoffs = new HashMap<>();
        tables.counts().all().keySet().forEach(queue -> cutoffs.put(queue, commit.now()));
        for (State state : LEAST_MISSED_FIRST) {
            List<Job> jobs = tables.jobs().finishedBefore(state, cutoffs, EVICTED_AT_ONCE);
            if (!jobs.isEmpty()) {
                jobs.stream()
                        .sorted(Comparator.comparing(job -> requireNonNull(job.finishedAt())))
                        .limit(EVICTED_AT_ONCE)
                        .forEach(job -> forget(commit, job));
                return true;
            }
            Optional<Batch> batch = state == State.CANCELLED
                    ? Optional.empty()
                    : tables.batches().finishedBefore(state == State.SUCCEEDED, cutoffs, 1).stream()
                            .min(Comparator.comparing(oldest -> requireNonNull(oldest.finishedAt())));
            if (batch.isPresent()) {
                forget(commit, batch.get(), Integer.MAX_VALUE);
                return true;
            }
        }
        return false;
    }
}
