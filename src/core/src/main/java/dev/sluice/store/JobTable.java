package dev.sluice.store;

import dev.sluice.job.Counts;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Jobs by sequence number, without their payloads. */
public interface JobTable extends Table<Long, Job> {

    /** The sequence numbers of the newest jobs that match, below {@code before} and newest first. */
    List<Long> newest(JobFilter filter, long before, int limit);

    /** Those jobs, read at once. */
    default List<Job> list(JobFilter filter, long before, int limit) {
        List<Long> seqs = newest(filter, before, limit);
        Map<Long, Job> found = find(seqs).await();
        return seqs.stream().map(found::get).filter(Objects::nonNull).toList();
    }

    /** Those jobs, as a {@link #scan}. */
    default Stream<Job> scan(JobFilter filter, long before, int limit) {
        return scan(newest(filter, before, limit).stream());
    }

    /** The names under which some job has a label of this value, in order. It looks at the first {@code among} names, and at no job. */
    List<String> labelNames(String value, int among);

    /** Of each queue, the first jobs that ended in this state before its cut-off, and that no batch or parent keeps. */
    List<Finished> finishedBefore(State state, Map<String, Instant> cutoffs, int each);

    /** As {@link #finishedBefore}, from the other end. */
    List<Finished> finishedAfter(State state, Map<String, Instant> cutoffs, int each);

    /** Running jobs that a replica other than this one has claimed, and whose replica has no lease at this time. */
    List<Job> abandoned(String replica, Instant now, int limit);

    /** Of each queue, the jobs that failed last. */
    List<Finished> lastFailed(List<String> queues, int each);

    /** How many scheduled, queued and running jobs have an error, in each queue that has any. */
    Map<String, Counts> retryingByQueue();

    /** The sequence numbers of those jobs in one queue, below {@code before} and newest first. */
    List<Long> retrying(String queue, long before, int limit);

    /** How many jobs each holder of leases has in each queue. */
    List<Running> runningByWorker();

    record Running(String worker, String queue, long jobs) {}

    default Optional<Job> byId(String idOrUuid) {
        return ask(idOrUuid).await();
    }

    default Asked<Optional<Job>> ask(String idOrUuid) {
        String id = Ids.plain(idOrUuid);
        Asked<Map<Long, Job>> found = find(List.of(Ids.seq(id)));
        return () -> found.await().values().stream()
                .filter(job -> job.id().equals(id))
                .findFirst();
    }
}
