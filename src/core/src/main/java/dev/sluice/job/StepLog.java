package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.json.JsonShape;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a job's own row knows of its entries and signals. It is stored as this record's JSON.
 *
 * @param last the latest number that a signal or the version of an entry has
 * @param children how many of its entries hold a child
 * @param unread how many signals it has yet to take
 * @param failedStep the entry whose failure its latest attempt ended with
 * @param waits what it is suspended for. The first to happen wakes it
 */
@JsonShape
public record StepLog(
        int entries,
        long bytes,
        long last,
        int children,
        int unread,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String failedStep,
        List<Awaited> waits) {

    /** That of a job which is no durable function. */
    public static final StepLog NONE = new StepLog(0, 0, 0, 0, 0, null, List.of());

    public StepLog {
        waits = List.copyOf(waits);
    }

    /** Follows an entry that comes, changes or goes. */
    public StepLog replacing(@Nullable StepEntry before, @Nullable StepEntry after) {
        return plus(before, -1).plus(after, 1);
    }

    public StepLog signalCame() {
        return new StepLog(entries, bytes, last + 1, children, unread + 1, failedStep, waits);
    }

    public StepLog signalTaken() {
        return new StepLog(entries, bytes, last, children, unread - 1, failedStep, waits);
    }

    public StepLog failedAt(@Nullable String step) {
        return step == null && failedStep == null
                ? this
                : new StepLog(entries, bytes, last, children, unread, step, waits);
    }

    public StepLog awaiting(List<Awaited> others) {
        return others.equals(waits) ? this : new StepLog(entries, bytes, last, children, unread, failedStep, others);
    }

    /** About what it costs to read or delete all its entries and signals. */
    public long weight() {
        return bytes + (long) (entries + unread) * NewJob.OVERHEAD_BYTES;
    }

    /** Null if the time alone ends none of its waits. */
    @Nullable
    Instant firstTimer() {
        return waits.stream()
                .map(Awaited::until)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    /** About the size of its JSON, where that can be long. */
    long textBytes() {
        return waits.isEmpty() ? 0 : waits.stream().mapToLong(Awaited::bytes).sum();
    }

    private StepLog plus(@Nullable StepEntry entry, int sign) {
        return entry == null
                ? this
                : new StepLog(
                        entries + sign,
                        bytes + sign * entry.bytes(),
                        Math.max(last, entry.version()),
                        children + (entry.child() == null ? 0 : sign),
                        unread,
                        failedStep,
                        waits);
    }
}
