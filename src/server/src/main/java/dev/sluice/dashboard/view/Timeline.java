package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Attempt;
import dev.sluice.job.State;
import dev.sluice.service.view.JobSummary;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job's life, oldest first.
 *
 * @param leftOut how many early attempts are not drawn, if any
 */
@TemplateData
public record Timeline(Moment submitted, @Nullable String leftOut, List<Step> steps) {
    private static final int ATTEMPTS_SHOWN = 50;

    /** An attempt, or what comes after the last. {@code kind} is the state whose mark it bears. */
    @TemplateData
    public record Step(
            String id,
            String kind,
            String title,
            String note,
            Moment at,
            @Nullable String error) {}

    static Timeline of(JobSummary job, Instant now) {
        List<Attempt> attempts = job.attempts();
        int leftOut = Math.max(0, attempts.size() - ATTEMPTS_SHOWN);
        Map<Integer, Long> counts = counts(attempts);
        List<Step> steps = new ArrayList<>();
        for (int i = leftOut; i < attempts.size(); i++) {
            String title = goesOn(attempts, i)
                    ? "Resumed"
                    : "Attempt "
                            + Words.count(
                                    requireNonNull(counts.get(attempts.get(i).number())));
            steps.add(step(attempts.get(i), title, now));
        }
        String again = goesOn(attempts, attempts.size()) ? "To resume" : "Next attempt";
        String next = attempts.isEmpty() ? "First attempt" : again;
        Moment due = Moment.of(job.runAt(), now);
        if (job.state() == State.SCHEDULED) {
            steps.add(new Step("next", "scheduled", next, "due " + due.relative(), due, null));
        } else if (job.state() == State.QUEUED || job.state() == State.BLOCKED) {
            steps.add(new Step("next", job.state().label(), next, "not started", due, null));
        } else if (job.state() == State.CANCELLED && job.finishedAt() != null) {
            steps.add(new Step("end", "cancelled", "Cancelled", "", Moment.of(job.finishedAt(), now), null));
        }
        return new Timeline(Moment.of(job.createdAt(), now), leftOut == 0 ? null : Words.count(leftOut), steps);
    }

    /** How many attempts a person would count. One that goes on after a pause is the same attempt to them. */
    static long counted(List<Attempt> attempts) {
        return counts(attempts).values().stream().max(Long::compare).orElse(0L);
    }

    /** What a person has counted at each attempt, by its number. Those too old to be kept count too, unless the job is one that pauses. */
    static Map<Integer, Long> counts(List<Attempt> attempts) {
        boolean pauses = attempts.stream().anyMatch(attempt -> attempt.paused() != null);
        long count = attempts.isEmpty() || pauses ? 0 : attempts.get(0).number() - 1;
        Map<Integer, Long> counts = new HashMap<>();
        for (int i = 0; i < attempts.size(); i++) {
            count += goesOn(attempts, i) ? 0 : 1;
            counts.put(attempts.get(i).number(), count);
        }
        return counts;
    }

    private static boolean goesOn(List<Attempt> attempts, int index) {
        return index > 0 && attempts.get(index - 1).paused() != null;
    }

    private static Step step(Attempt attempt, String title, Instant now) {
        Instant end = attempt.endedAt();
        String took = Words.span(Duration.between(attempt.startedAt(), end == null ? now : end));
        String kind = "running";
        String note = "running for " + took;
        if (attempt.paused() != null) {
            kind = attempt.paused() == Attempt.Pause.SUSPENDED ? "suspended" : "scheduled";
            note = attempt.paused().label() + " after " + took;
        } else if (end != null) {
            kind = attempt.error() == null ? "succeeded" : "failed";
            note = (attempt.error() == null ? "succeeded in " : "ended after ") + took;
        }
        return new Step(
                "attempt-" + attempt.number(),
                kind,
                title,
                attempt.worker() == null ? note : note + ", on " + attempt.worker(),
                Moment.of(attempt.startedAt(), now),
                attempt.error());
    }
}
