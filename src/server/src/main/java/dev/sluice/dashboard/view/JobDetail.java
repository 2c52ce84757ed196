package dev.sluice.dashboard.view;

import dev.sluice.job.Progress;
import dev.sluice.job.State;
import dev.sluice.job.StepEntry;
import dev.sluice.job.json.Json;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.JobView;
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
 */
@TemplateData
public record JobDetail(
        JobRow row,
        @Nullable String error,
        @Nullable Excerpt stack,
        List<Fact> facts,
        boolean unfinished,
        @Nullable Done progress,
        @Nullable Suspension suspension,
        @Nullable StepList steps,
        @Nullable Kin parent,
        boolean maySignal,
        boolean mayHurry,
        Timeline timeline,
        Excerpt input,
        @Nullable Result result) {

    @TemplateData
    public record Done(long done, long total, String text) {}

    public static JobDetail of(
            JobView view,
            WaitReasons.@Nullable Wait wait,
            StepWindow window,
            @Nullable String sought,
            Viewer viewer,
            Instant now) {
        JobSummary job = view.summary();
        Progress progress = job.progress();
        boolean durable = window.total() > 0 || window.unread() > 0;
        return new JobDetail(
                JobRow.of(job, wait, now),
                job.error(),
                view.stack() == null
                        ? null
                        : Excerpt.ofOutput(Json.read(view.stack().bytes(), String.class)),
                Fact.of(view, now),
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
                viewer.maySubmit() && durable && !job.state().isFinal(),
                viewer.mayOperate() && job.waitingFor().stream().anyMatch(each -> each.kind() == StepEntry.Kind.STEP),
                Timeline.of(job, now),
                Excerpt.ofJson(view.input()),
                view.result() == null ? null : Result.of(job.type(), view.input(), view.result()));
    }
}
