package dev.sluice.dashboard.view;

import dev.sluice.job.Progress;
import dev.sluice.job.State;
import dev.sluice.queue.view.JobSummary;
import dev.sluice.queue.view.JobView;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A job's page. */
@TemplateData
public record JobDetail(
        JobRow row,
        @Nullable String error,
        @Nullable String batch,
        @Nullable String callback,
        String timeout,
        String retry,
        boolean unfinished,
        @Nullable Done progress,
        Timeline timeline,
        Excerpt input,
        @Nullable Result result) {

    @TemplateData
    public record Done(long done, long total, String text) {}

    public static JobDetail of(JobView view, Instant now) {
        JobSummary job = view.summary();
        JobSummary.Retry retry = job.retry();
        Progress progress = job.progress();
        return new JobDetail(
                JobRow.of(job, now),
                job.error(),
                job.batch(),
                job.callback() == null ? null : job.callback().toString(),
                job.timeout(),
                retry.attempts() == 1
                        ? "1 attempt"
                        : Words.count(retry.attempts()) + " attempts, " + retry.backoff() + " to " + retry.maxBackoff()
                                + " apart",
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
