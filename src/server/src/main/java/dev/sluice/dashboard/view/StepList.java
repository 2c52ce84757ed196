package dev.sluice.dashboard.view;

import dev.sluice.job.State;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.StepWindow;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a durable function's steps, oldest first.
 *
 * @param summary which steps these are, and how many signals are unread
 * @param sought the name of the step that was asked for, or the empty text
 * @param missing whether the job has no step of that name
 * @param moves the links to the other stretches; none if this is all
 * @param failedHref leads to the step that the job has failed with
 */
@TemplateData
public record StepList(
        String summary,
        String sought,
        boolean missing,
        List<StepRow> rows,
        List<Move> moves,
        @Nullable String failedHref,
        boolean mayRetry) {

    /** A link to another stretch. Its {@code href} is null if it would lead nowhere. */
    @TemplateData
    public record Move(String label, @Nullable String href) {}

    static StepList of(JobSummary job, StepWindow window, @Nullable String sought, Viewer viewer, Instant now) {
        List<StepWindow.Entry> entries = window.entries();
        boolean whole = entries.size() == window.total();
        String summary = whole
                ? Words.count(window.total(), "step", "steps")
                : Words.count(window.skipped() + 1) + " to " + Words.count(window.skipped() + entries.size()) + " of "
                        + Words.count(window.total());
        return new StepList(
                window.unread() == 0
                        ? summary
                        : summary + ", and " + Words.count(window.unread(), "unread signal", "unread signals"),
                sought == null ? "" : sought,
                sought != null
                        && entries.stream().noneMatch(entry -> entry.name().equals(sought)),
                IntStream.range(0, entries.size())
                        .mapToObj(i -> StepRow.of(job.id(), window, i, viewer, now))
                        .toList(),
                whole ? List.of() : moves(job.id(), window),
                window.failed() == null ? null : href(job.id(), window.failed()),
                viewer.mayOperate() && canStartOver(job.state()));
    }

    /** The job's page, open at a step. */
    static String href(String job, String step) {
        return Link.to("/jobs/" + job).with("step", step).href() + "#sought";
    }

    private static boolean canStartOver(State state) {
        return state.isUnsuccessful() || state == State.SCHEDULED || state == State.SUSPENDED;
    }

    private static List<Move> moves(String job, StepWindow window) {
        return List.of(
                move("First", job, window.first()),
                move("Earlier", job, window.earlier()),
                move("Later", job, window.later()),
                new Move("Latest", window.later() == null ? null : "/jobs/" + job));
    }

    private static Move move(String label, String job, @Nullable String step) {
        return new Move(
                label,
                step == null ? null : Link.to("/jobs/" + job).with("step", step).href());
    }
}
