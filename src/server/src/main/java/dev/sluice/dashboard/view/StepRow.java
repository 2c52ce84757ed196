package dev.sluice.dashboard.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.StepEntry.Kind;
import dev.sluice.job.StepEntry.Status;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.view.StepWindow;
import dev.sluice.service.view.StepWindow.Entry;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a durable function.
 *
 * @param mark the state whose shape and colour it bears
 * @param note how it stands or went, with its tries and times
 * @param moreChildren how many of a join's children are not named, if any
 * @param retry the action that runs the job again from here
 * @param question what is asked before that
 */
@TemplateData
public record StepRow(
        long number,
        String name,
        String kind,
        String mark,
        String note,
        Moment at,
        @Nullable String error,
        @Nullable Value value,
        List<Kin> children,
        @Nullable String moreChildren,
        String retry,
        String question) {
    private static final int LINE_CHARS = 80;

    /**
     * What a step gave.
     *
     * @param line as much as fits on one
     * @param unfolded null if the line is all of it
     * @param href where the API has it whole
     */
    @TemplateData
    public record Value(String line, String size, @Nullable Excerpt unfolded, String href) {}

    static StepRow of(String job, StepWindow window, int index, Viewer viewer, Instant now) {
        Entry step = window.entries().get(index);
        return new StepRow(
                step.number(),
                step.name(),
                step.kind().label(),
                mark(step),
                note(step, now),
                Moment.of(step.startedAt(), now),
                step.error(),
                value(job, step),
                step.children().stream()
                        .map(child -> Kin.of(child, window, viewer))
                        .toList(),
                step.kind() == Kind.JOIN && step.leftOut() > 0 ? Words.count(step.leftOut()) : null,
                Link.to("/jobs/" + job + "/retry").with("from", step.name()).href(),
                question(step, window.total() - window.skipped() - index - 1));
    }

    private static String mark(Entry step) {
        if (step.state() != Status.WAITING) {
            return step.state().label();
        }
        return step.kind() == Kind.STEP ? "retrying" : "suspended";
    }

    private static String note(Entry step, Instant now) {
        String took = Words.span(Duration.between(step.startedAt(), requireNonNullElse(step.endedAt(), now)));
        String tries = step.attempts() > 1 ? ", at try " + Words.count(step.attempts()) : "";
        return switch (step.state()) {
            case WAITING -> waiting(step, now);
            case RUNNING -> "try " + Words.count(step.attempts() + 1) + " has begun";
            case SUCCEEDED -> succeeded(step, took) + tries;
            case FAILED -> "failed after " + took + tries;
            case CANCELLED -> "was still open when the job ended";
        };
    }

    private static String waiting(Entry step, Instant now) {
        Moment until = step.until() == null ? null : Moment.of(step.until(), now);
        String when = until == null ? "" : " " + until.relative();
        return switch (step.kind()) {
            case STEP -> Words.count(step.attempts(), "try has", "tries have") + " failed, and the next is due" + when;
            case SLEEP -> "ends" + when;
            case WAIT ->
                "waits for " + Words.signals(step.signals(), step.leftOut())
                        + (until == null ? "" : ", and times out" + when);
            case START -> "waits for room for its child";
            case JOIN -> "waits for " + children(step);
        };
    }

    private static String succeeded(Entry step, String took) {
        return switch (step.kind()) {
            case STEP -> "succeeded in " + took;
            case SLEEP -> "slept for " + took;
            case WAIT -> (step.value() == null ? "timed out after " : "took a signal after ") + took;
            case START -> "started a child";
            case JOIN -> "joined " + children(step) + " after " + took;
        };
    }

    private static String children(Entry join) {
        return Words.count(join.children().size() + join.leftOut(), "child", "children");
    }

    /** That of a start is its child, which is drawn as one. */
    private static @Nullable Value value(String job, Entry step) {
        StepWindow.Value value = step.value();
        if (value == null || step.kind() == Kind.START) {
            return null;
        }
        Excerpt unfolded = null;
        if (value.cut()) {
            unfolded = new Excerpt(value.text() + "…", true);
        } else if (value.text().length() > LINE_CHARS) {
            unfolded = Excerpt.ofJson(new RawJson(value.text().getBytes(UTF_8)));
        }
        return new Value(
                Words.clip(value.text(), LINE_CHARS),
                Words.bytes(value.bytes()),
                unfolded,
                "/v1/jobs/" + job + "/steps?limit=1&cursor=" + (step.number() - 1));
    }

    private static String question(Entry step, int later) {
        return "Forget “" + Words.clip(step.name(), LINE_CHARS) + "”"
                + (later == 0 ? "" : " and the " + (later == 1 ? "step" : Words.count(later) + " steps") + " after it")
                + ", and run the job again from there? Forgotten values and taken signals are lost for good."
                + " Nothing is undone, and children that were started stay.";
    }
}
