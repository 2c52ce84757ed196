package dev.sluice.store;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Payload;
import dev.sluice.job.State;
import dev.sluice.job.json.JsonShape;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that wait. Every call costs what it returns: none walks history, future jobs, a key's whole backlog, or keys
 * that may start nothing.  A map asks for a slice of each.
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

    /** A job's place in its line. */
    @JsonShape
    record Position(long runAt, long seq) implements Comparable<Position> {
        public static final Position FIRST = new Position(Long.MIN_VALUE, 0);

        public static Position of(Job job) {
            return new Position(job.runAt().toEpochMilli(), job.seq());
        }

        @Override
        public int compareTo(Position other) {
            return runAt == other.runAt ? Long.compare(seq, other.seq) : Long.compare(runAt, other.runAt);
        }
    }

    /**
     * The first so many entries.
     *
     * @param floor no entry is below it, so a store that keeps dead entries there need not step over them
     */
    record Slice<F>(F floor, int limit) {}

    /** A job at the head of its line, with its input if that is small. */
    record Head(Job job, @Nullable Payload payload) {}

    /** A {@code unique} name in its queue. */
    record Unique(String queue, String name) {
        public static Optional<Unique> of(JobSpec job) {
            return Optional.ofNullable(job.options().unique()).map(name -> new Unique(job.queue(), name));
        }
    }

    /** The first ready lines, in order within each type. The floors are {@linkplain TurnFloors turns by priority}. */
    Asked<List<ReadyLine>> ready(Map<QueueType, Slice<Map<Integer, Long>>> wanted);

    /** The first queued jobs of lines, by {@code runAt} and then by age. They come in no order. */
    Asked<List<Head>> heads(Map<LineId, Slice<Position>> wanted);

    /** The oldest jobs of keys that are in this state. They come in no order. */
    Asked<List<Job>> oldest(Map<StoredKey.Id, Slice<Long>> wanted, State state);

    /** The unfinished jobs that have these names. */
    Asked<List<Job>> named(Collection<Unique> names);

    /** For each name, the newest {@link #UNSUCCESSFUL} jobs that have failed or were cancelled. */
    Asked<List<Job>> unsuccessful(Collection<Unique> names);

    /** Every queue that is not paused and has a ready line, with that line's type. */
    Asked<List<QueueType>> startable();

    /** The earliest {@code wakeAt} of any job or key. One that is more than a second away may be left out. */
    Asked<Optional<Instant>> nextWake();

    /** The jobs whose {@code wakeAt} has come, earliest first. */
    Asked<List<Job>> dueJobs(Instant now, int limit);

    Asked<List<StoredKey>> dueKeys(Instant now, int limit);

    /** For each of these queues that has one, since when the queued job with the earliest {@code runAt} has waited. */
    Map<String, Instant> waitingSince(Collection<String> queues);

    /**
     * As {@link #waitingSince}, for queues under an order. It leaves out the jobs behind a durable function of their key
     * that runs or is suspended, and is the one call that costs what it steps over.
     */
    Map<String, Instant> waitingInOrderSince(Collection<String> queues);
}
