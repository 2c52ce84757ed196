package dev.sluice.store;

import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Jobs by sequence number, without their payloads. */
public interface JobTable extends Table<Long, Job> {

    /** The newest jobs that match and whose sequence number is below {@code before}, newest first. */
    List<Job> list(JobFilter filter, long before, int limit);

    /** Of each queue, the first jobs outside any batch that ended in this state before the queue's cut-off. */
    List<Job> finishedBefore(State state, Map<String, Instant> cutoffs, int each);

    /** Running jobs that a replica other than this one has claimed, and whose replica has no lease at this time. */
    List<Job> abandoned(String replica, Instant now, int limit);

    /** How many scheduled and queued jobs have an error, in each queue that has any. */
    Map<String, Long> retryingByQueue();

    /** How many jobs each worker runs in each queue. */
    List<Running> runningByWorker();

    record Running(String worker, String queue, long jobs) {}

    default Optional<Job> byId(String idOrUuid) {
        String id = Ids.plain(idOrUuid);
        return get(Ids.seq(id)).filter(job -> job.id().equals(id));
    }
}
