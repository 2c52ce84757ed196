package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Attempt;
import dev.sluice.job.Errors;
import io.quarkus.qute.TemplateData;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which attempt left a job's stack trace or result. Each stays until another attempt has an outcome.
 *
 * @param earlier whether another attempt has begun since
 */
@TemplateData
public record Provenance(String text, boolean earlier) {

    static @Nullable Provenance ofStack(List<Attempt> attempts) {
        return ofLast(attempts.stream().filter(Provenance::hasOutcome).toList(), attempts);
    }

    /** @param deferred whether the handler of the running attempt has answered */
    static @Nullable Provenance ofResult(List<Attempt> attempts, boolean deferred) {
        List<Attempt> possible = attempts.stream()
                .filter(attempt -> hasOutcome(attempt)
                        || Errors.isCutShort(attempt.error())
                        || (deferred && attempt.endedAt() == null))
                .toList();
        Provenance last = ofLast(possible, attempts);
        // One that was cut short leaves a result only if it had got something.
        return last != null
                        && possible.size() > 1
                        && Errors.isCutShort(possible.get(possible.size() - 1).error())
                ? new Provenance(last.text + ", or from one before it", last.earlier)
                : last;
    }

    /** Null if the job has had no other attempt. */
    private static @Nullable Provenance ofLast(List<Attempt> some, List<Attempt> all) {
        if (Timeline.counted(all) < 2) {
            return null;
        } else if (some.isEmpty()) {
            return new Provenance("From an earlier attempt", true);
        }
        Map<Integer, Long> counts = Timeline.counts(all);
        long count = requireNonNull(counts.get(some.get(some.size() - 1).number()));
        boolean earlier = count < Timeline.counted(all);
        return new Provenance("From attempt " + Words.count(count) + (earlier ? ", not the latest" : ""), earlier);
    }

    private static boolean hasOutcome(Attempt attempt) {
        return attempt.endedAt() != null
                && attempt.paused() == null
                && !Errors.isCutShort(attempt.error())
                && !Errors.isUnreported(attempt.error());
    }
}
