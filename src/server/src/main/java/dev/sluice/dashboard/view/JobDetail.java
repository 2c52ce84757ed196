package dev.sluice.dashboard.view;

import dev.sluice.job.Progress;
import dev.sluice.job.State;
import dev.sluice.job.json.Json;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.JobView;
import dev.sluice.worker.WaitReasons;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's page. */
@TemplateData
public record JobDetail(
        JobRow row,
        @Nullable String error,
        @Nullable Excerpt stack,
        List<Fact> facts,
        boolean unfinished,
        @Nullable Done progress,
        Timeline timeline,
        Excerpt input,
        @Nullable Result result) {

    @TemplateData
    public record Done(long done, long total, String text) {}

    public static JobDetail of(JobView view, WaitReasons.@Nullable Wait wait, Instant now) {
        JobSummary job = view.summary();
        Progress progress = job.progress();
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
                Timeline.of(job, now),
                Excerpt.ofJson(view.input()),
                view.result() == null ? null : Result.of(job.type(), view.input(), view.result()));
    }
}
