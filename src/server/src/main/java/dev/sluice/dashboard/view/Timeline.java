package dev.sluice.dashboard.view;

import dev.sluice.job.Attempt;
import dev.sluice.job.State;
import dev.sluice.service.view.JobSummary;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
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
        List<Step> steps = new ArrayList<>();
        attempts.stream().skip(leftOut).forEach(attempt -> steps.add(step(attempt, now)));
        String next = attempts.isEmpty() ? "First attempt" : "Next attempt";
        Moment due = Moment.of(job.runAt(), now);
        if (job.state() == State.SCHEDULED) {
            steps.add(new Step("next", "scheduled", next, "due " + due.relative(), due, null));
        } else if (!job.state().isFinal() && job.state() != State.RUNNING) {
            steps.add(new Step("next", job.state().label(), next, "not started", due, null));
        } else if (job.state() == State.CANCELLED && job.finishedAt() != null) {
            steps.add(new Step("end", "cancelled", "Cancelled", "", Moment.of(job.finishedAt(), now), null));
        }
        return new Timeline(Moment.of(job.createdAt(), now), leftOut == 0 ? null : Words.count(leftOut), steps);
    }

    private static Step step(Attempt attempt, Instant now) {
        Instant end = attempt.endedAt();
        String took = Words.span(Duration.between(attempt.startedAt(), end == null ? now : end));
        String kind = "running";
        String note = "running for " + took;
        if (end != null) {
            kind = attempt.error() == null ? "succeeded" : "failed";
            note = (attempt.error() == null ? "succeeded in " : "ended after ") + took;
        }
        return new Step(
                "attempt-" + attempt.number(),
                kind,
                "Attempt " + Words.count(attempt.number()),
                attempt.worker() == null ? note : note + ", on " + attempt.worker(),
                Moment.of(attempt.startedAt(), now),
                attempt.error());
    }
}
