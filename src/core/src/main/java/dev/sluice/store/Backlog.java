package dev.sluice.store;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.State;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The jobs that wait. Every call costs what it returns: none walks history, future jobs, a key's whole backlog, or keys
 * that may start nothing.  A map asks for so many of each.
 */
public interface Backlog {
    int UNSUCCESSFUL = 16;

    record ReadyLine(LineId id, long turn) {
        /** The order in which lines are served. */
        public static final Comparator<ReadyLine> FIRST = Comparator.<ReadyLine>comparingInt(
                        line -> -line.id.priority())
                .thenComparingLong(ReadyLine::turn)
                .thenComparing(line -> line.id.key().key());
    }

    /** A {@code unique} name in its queue. */
    record Unique(String queue, String name) {
        public static Optional<Unique> of(JobSpec job) {
            return Optional.ofNullable(job.options().unique()).map(name -> new Unique(job.queue(), name));
        }
    }

    /** The first ready lines. */
    Asked<List<ReadyLine>> ready(Map<QueueType, Integer> wanted);

    /** The first queued jobs of lines, by {@code runAt} and then by age. They come in no order. */
    Asked<List<Job>> heads(Map<LineId, Integer> wanted);

    /** The oldest jobs of keys that are in this state. They come in no order. */
    Asked<List<Job>> oldest(Map<StoredKey.Id, Integer> wanted, State state);

    /** The unfinished jobs that have these names. */
    Asked<List<Job>> named(Collection<Unique> names);

    /** For each name, the newest {@link #UNSUCCESSFUL} jobs that have failed or were cancelled. */
    Asked<List<Job>> unsuccessful(Collection<Unique> names);

    /** Every queue that is not paused and has a ready line, with that line's type. */
    Asked<List<QueueType>> startable();

    /** The earliest {@code wakeAt} of any job or key. */
    Asked<Optional<Instant>> nextWake();

    /** The jobs whose {@code wakeAt} has come, earliest first. */
    Asked<List<Job>> dueJobs(Instant now, int limit);

    Asked<List<StoredKey>> dueKeys(Instant now, int limit);

    /** For each of these queues that has one, since when the queued job with the earliest {@code runAt} has waited. */
    Map<String, Instant> waitingSince(Collection<String> queues);
}
