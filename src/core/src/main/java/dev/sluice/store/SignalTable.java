package dev.sluice.store;

import dev.sluice.job.Signal;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The signals that no wait has taken yet. */
public interface SignalTable extends Table<Signal.Id, Signal> {

    /** A job's oldest signal that has one of these names. */
    Optional<Signal> first(long job, List<String> names);

    void deleteFor(Collection<Long> jobs);
}
