package dev.sluice.queue.ledger;

import dev.sluice.job.Job;
import dev.sluice.job.State;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The running jobs as they were last committed, so that an outcome need not read its job back. It holds only while no
 * other process writes, and is touched by the writer alone.
 */
final class RunningJobs {
    private final Map<String, Job> jobs = new HashMap<>();
    private final boolean soleWriter;

    RunningJobs(boolean soleWriter) {
        this.soleWriter = soleWriter;
    }

    @Nullable
    Job find(String id) {
        return jobs.get(id);
    }

    void committed(Collection<Job> touched) {
        for (Job job : touched) {
            if (soleWriter && job.state() == State.RUNNING) {
                jobs.put(job.id(), job);
            } else {
                jobs.remove(job.id());
            }
        }
    }

    /** A commit that seemed to fail may have gone through. */
    void forget() {
        jobs.clear();
    }
}
