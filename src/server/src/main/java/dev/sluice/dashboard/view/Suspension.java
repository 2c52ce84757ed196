package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Awaited;
import dev.sluice.job.StepEntry.Kind;
import dev.sluice.service.view.JobSummary;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a suspended job waits for. The first of these to happen wakes it.
 *
 * @param more how many are not named, if any
 */
@TemplateData
public record Suspension(List<Cause> causes, @Nullable String more) {
    private static final int NAMED = 5;

    /**
     * One thing that would wake it.
     *
     * @param text the end of a sentence that begins "It waits"
     * @param href leads to the step that waits
     */
    @TemplateData
    public record Cause(String text, @Nullable Moment until, String href) {}

    /** Null unless the job is suspended. */
    static @Nullable Suspension of(JobSummary job, Instant now) {
        List<Awaited> waits = job.waitingFor();
        if (waits.isEmpty()) {
            return null;
        }
        return new Suspension(
                waits.stream()
                        .limit(NAMED)
                        .map(wait -> new Cause(text(wait), until(wait, now), StepList.href(job.id(), wait.step())))
                        .toList(),
                waits.size() > NAMED ? Words.count(waits.size() - NAMED) : null);
    }

    /** For a list of jobs: the first cause, in one line. */
    Holdup brief() {
        Cause first = causes.get(0);
        return new Holdup(
                first.text()
                        + (first.until() == null ? "" : ", due " + first.until().relative())
                        + (causes.size() > 1 ? ", among other things" : ""),
                first.href(),
                "See the step");
    }

    private static String text(Awaited wait) {
        return switch (wait.kind()) {
            case STEP -> "for the next try of “" + wait.step() + "”";
            case SLEEP -> "for the sleep “" + wait.step() + "” to end";
            case WAIT ->
                "for " + Words.signals(requireNonNullElse(wait.signals(), List.of()), 0)
                        + (wait.until() == null ? "" : ", or its time-out");
            case START ->
                "for room for a child in " + (wait.key() == null ? "" : "the key “" + wait.key() + "” of ")
                        + "the queue " + wait.queue();
            case JOIN -> "for its child " + wait.child() + " to end";
        };
    }

    /** The time of a start is only that of the next look for room. */
    private static @Nullable Moment until(Awaited wait, Instant now) {
        return wait.until() == null || wait.kind() == Kind.START ? null : Moment.of(wait.until(), now);
    }
}
