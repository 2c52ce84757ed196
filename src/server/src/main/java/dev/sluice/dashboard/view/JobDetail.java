package dev.sluice.dashboard.view;

import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.state.Replays;
import dev.sluice.job.Progress;
import dev.sluice.job.State;
import dev.sluice.job.StepEntry;
import dev.sluice.job.json.Json;
import dev.sluice.service.Surroundings;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.JobView;
import dev.sluice.service.view.LogView;
import dev.sluice.service.view.StepWindow;
import dev.sluice.worker.WaitReasons;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's page.
 *
 * @param steps null unless it has shown itself to be a durable function
 * @param mayHurry whether to offer the next try of a step at once
 * @param original the job that it is a replay of
 */
@TemplateData
public record JobDetail(
        JobRow row,
        @Nullable String error,
        @Nullable Excerpt stack,
        @Nullable Provenance stackOrigin,
        @Nullable Transcript log,
        List<Fact> facts,
        boolean unfinished,
        @Nullable Done progress,
        @Nullable Suspension suspension,
        @Nullable StepList steps,
        @Nullable Kin parent,
        @Nullable Kin original,
        boolean mayEdit,
        boolean maySignal,
        boolean mayHurry,
        Timeline timeline,
        Excerpt input,
        @Nullable Moment edited,
        @Nullable Result result,
        @Nullable Provenance resultOrigin) {

    @TemplateData
    public record Done(long done, long total, String text) {}

    public static JobDetail of(
            JobView view,
            WaitReasons.@Nullable Wait wait,
            StepWindow window,
            List<LogView> lines,
            Surroundings.Ties ties,
            @Nullable String sought,
            Viewer viewer,
            Instant now) {
        JobSummary job = view.summary();
        Progress progress = job.progress();
        String original = job.labels().get(Replays.LABEL);
        boolean durable = window.total() > 0 || window.unread() > 0;
        return new JobDetail(
                JobRow.of(job, wait, now),
                job.error(),
                view.stack() == null
                        ? null
                        : Excerpt.ofOutput(Json.read(view.stack().bytes(), String.class)),
                Provenance.ofStack(job.attempts()),
                lines.isEmpty() ? null : Transcript.of(lines, job.attempts()),
                Fact.of(view, ties, now),
                !job.state().isFinal(),
                progress == null || job.state() == State.SUCCEEDED
                        ? null
                        : new Done(
                                progress.done(),
                                progress.total(),
                                Words.count(progress.done()) + " of " + Words.count(progress.total())),
                Suspension.of(job, now),
                durable ? StepList.of(job, window, sought, viewer, now) : null,
                job.parent() == null ? null : Kin.of(job.parent(), window, viewer),
                original == null ? null : Kin.of(original, ties.original(), viewer),
                viewer.mayAdminister() && JobAction.RETRY.appliesTo(job.state()),
                viewer.maySubmit() && durable && !job.state().isFinal(),
                viewer.mayOperate() && job.waitingFor().stream().anyMatch(each -> each.kind() == StepEntry.Kind.STEP),
                Timeline.of(job, now),
                Excerpt.ofJson(view.input()),
                job.editedAt() == null ? null : Moment.of(job.editedAt(), now),
                view.result() == null ? null : Result.of(job.type(), view.input(), view.result()),
                Provenance.ofResult(job.attempts(), ties.deferred()));
    }
}
