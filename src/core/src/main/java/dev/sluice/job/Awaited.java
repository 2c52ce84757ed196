package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.json.JsonShape;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a suspended job waits for.
 *
 * @param step the name of the entry that waits
 * @param until when the time alone ends the wait; for a start, when room is next looked for
 * @param signals any of which ends a wait
 * @param child the last of a join's children that is unfinished
 * @param queue where a start has found no room
 */
@JsonShape
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Awaited(
        String step,
        StepEntry.Kind kind,
        @Nullable Instant until,
        @Nullable List<String> signals,
        @Nullable String child,
        @Nullable String queue,
        @Nullable String key) {

    private static final int BYTES_BESIDE_NAMES = 100;

    /** A sleep, a wait, or a step's next try. */
    public static Awaited of(StepEntry entry) {
        List<String> signals = entry.kind() == StepEntry.Kind.WAIT ? entry.awaits() : null;
        return new Awaited(entry.id().name(), entry.kind(), entry.until(), signals, null, null, null);
    }

    public static Awaited endOf(String child, StepEntry join) {
        return new Awaited(join.id().name(), join.kind(), null, null, child, null, null);
    }

    public static Awaited roomFor(StepEntry start, Instant nextLook) {
        List<String> place = start.awaits();
        String key = place.size() > 1 ? place.get(1) : null;
        return new Awaited(start.id().name(), start.kind(), nextLook, null, null, place.get(0), key);
    }

    public Awaited until(Instant time) {
        return new Awaited(step, kind, time, signals, child, queue, key);
    }

    public boolean endsWith(String signal) {
        return signals != null && signals.contains(signal);
    }

    long bytes() {
        return BYTES_BESIDE_NAMES
                + step.length()
                + (signals == null
                        ? 0
                        : signals.stream().mapToLong(String::length).sum());
    }
}
