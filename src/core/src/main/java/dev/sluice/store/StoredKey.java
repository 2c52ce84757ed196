package dev.sluice.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.Counts;
import dev.sluice.job.JobSpec;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.json.JsonShape;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key of one queue. The jobs without a key have such a row too, under {@link JobSpec#KEYLESS}.
 *
 * @param counts of its unfinished jobs
 * @param wakeAt when the passing of time alone changes what it may start, or lets it be forgotten
 * @param floor none of its jobs that are unfinished and not blocked has a lower sequence number
 */
public record StoredKey(
        Id id,
        Counts counts,
        List<Line> lines,
        Control control,
        @Nullable Instant wakeAt,
        long floor) {

    public record Id(String queue, String key) {
        public static Id of(JobSpec job) {
            return new Id(job.queue(), job.keyOrNone());
        }
    }

    /**
     * Its queued jobs of one type and priority. It is stored as this record's JSON.
     *
     * @param turn its place among the lines of its priority: the lowest starts a job next, and goes to the back
     * @param ready whether its first job could start, as far as the key goes. A claim looks at no other lines
     * @param floor none of its jobs comes before this; null if that is not known
     */
    @JsonShape
    public record Line(
            String type, int priority, long queued, long turn, boolean ready, Backlog.@Nullable Position floor) {
        /** Where a scan of it starts. */
        public Backlog.Position first() {
            return floor == null ? Backlog.Position.FIRST : floor;
        }
    }

    /**
     * What holds a key back, beside its running jobs. It is stored as this record's JSON.
     *
     * @param failedJob the job whose failure pauses it, under strict order
     * @param failures retryable failures in a row
     * @param lastStartNanos the time that its rate gave its latest start, in nanoseconds since 1970
     * @param damage why it starts nothing until its settings are replaced
     */
    @JsonShape
    public record Control(
            KeyLimits limits,
            boolean paused,
            @Nullable String failedJob,
            int failures,
            @Nullable Instant lastFailure,
            long lastStartNanos,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String damage) {

        public static final Control NONE = new Control(KeyLimits.NONE, false, null, 0, null, 0, null);

        public static Control damaged(String why) {
            return new Control(KeyLimits.NONE, false, null, 0, null, 0, why);
        }

        public Control withLimits(KeyLimits own) {
            return new Control(own, paused, failedJob, failures, lastFailure, lastStartNanos, null);
        }

        public Control withPause(boolean byHand, @Nullable String byJob) {
            return new Control(limits, byHand, byJob, failures, lastFailure, lastStartNanos, damage);
        }

        public Control withFailures(int inARow, @Nullable Instant latest) {
            return new Control(limits, paused, failedJob, inARow, latest, lastStartNanos, damage);
        }

        public Control withLastStart(long nanos) {
            return new Control(limits, paused, failedJob, failures, lastFailure, nanos, damage);
        }
    }

    public static StoredKey idle(Id id) {
        return new StoredKey(id, Counts.NONE, List.of(), Control.NONE, null, Long.MAX_VALUE);
    }

    /** Whether its lines hold as many jobs as it counts. Lines that cannot be read are given as none. */
    public boolean addsUp() {
        long inLines = 0;
        for (Line line : lines) {
            inLines += line.queued();
        }
        return inLines == counts.queued();
    }

    /** Its entries in the index that claims read. */
    public List<Backlog.ReadyLine> readyLines() {
        return lines.stream()
                .filter(Line::ready)
                .map(line -> new Backlog.ReadyLine(new LineId(id, line.type(), line.priority()), line.turn()))
                .toList();
    }
}
