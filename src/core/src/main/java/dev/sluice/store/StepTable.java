package dev.sluice.store;

import dev.sluice.job.Limits;
import dev.sluice.job.StepEntry;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The entries of durable functions. */
public interface StepTable extends Table<StepEntry.Id, StepEntry> {

    /** A job's first entries whose number is above this one, oldest first. */
    List<StepEntry.Id> after(long job, long number, int limit);

    /** The first of a job's entries to have changed since this version. */
    List<StepEntry.Id> changedAfter(long job, long version, int limit);

    /** Those of a job's entries that are starts. */
    List<StepEntry.Id> starts(long job);

    void deleteFor(Collection<Long> jobs);

    /** All of a job's entries, oldest first, as a {@link #scan}. */
    default Stream<StepEntry> of(long job) {
        return scan(after(job, 0, Limits.STEPS).stream());
    }
}
