package dev.sluice.store;

import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.job.Token;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** Jobs, without their payloads. */
public interface JobTable {

    /** The jobs with these ids, in no order. Unknown ids are left out. */
    List<Job> find(Collection<String> ids);

    /** The newest jobs that match and whose sequence number is below {@code before}, newest first. */
    List<Job> list(JobFilter filter, long before, int limit);

    /** The jobs outside any batch that ended in this state before the cut-off, oldest first. */
    List<Job> finishedBefore(State state, Instant cutoff, int limit);

    /** The claims that this replica holds. */
    List<Token> heldBy(String replica);

    /** The running jobs of other replicas that have no lease at this time. */
    List<Job> abandoned(String replica, Instant now);

    void insert(Collection<Job> jobs);

    void update(Collection<Job> jobs);

    void delete(Collection<Job> jobs);
}
