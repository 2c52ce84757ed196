package dev.sluice.store;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Lane;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The jobs that wait. Every call costs what it returns: none walks history, future jobs or a key's whole backlog. */
public interface Backlog {

    /** The {@linkplain JobSpec#turn turns} that have queued jobs, in the store's order, beginning at {@code from}. */
    List<String> turns(String queue, Lane lane, String from, int limit);

    /** The first queued jobs of each of these turns. Those of one turn come by {@code runAt}, then by age. */
    List<Job> heads(String queue, Lane lane, Collection<String> turns, int each);

    /** The queued job with the earliest {@code runAt}. */
    Optional<Job> oldest(String queue);

    /** The scheduled jobs whose time has come, earliest first. */
    List<Job> due(Instant now, int limit);

    /** The time of the earliest scheduled job. */
    Optional<Instant> nextDue();
}
