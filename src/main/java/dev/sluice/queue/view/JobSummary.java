package dev.sluice.queue.view;

import dev.sluice.job.Attempt;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Masks;
import dev.sluice.job.Progress;
import dev.sluice.job.RetryPolicy;
import dev.sluice.job.State;
import dev.sluice.job.Times;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job without its input and result. */
@RegisterForReflection(targets = {JobSummary.class, JobSummary.Retry.class, Attempt.class, Progress.class, State.class})
public record JobSummary(
        String id,
        String type,
        String queue,
        @Nullable String key,
        State state,
        @Nullable String batch,
        Instant createdAt,
        Instant runAt,
        @Nullable Instant finishedAt,
        String timeout,
        Retry retry,
        @Nullable String callback,
        @Nullable Progress progress,
        @Nullable String error,
        List<Attempt> attempts) {

    public record Retry(int attempts, String backoff, String maxBackoff) {}

    public static JobSummary of(Job job) {
        JobSpec spec = job.spec();
        RetryPolicy retry = spec.retry();
        return new JobSummary(
                job.id(),
                spec.type(),
                spec.queue(),
                spec.key(),
                job.state(),
                job.batch(),
                job.createdAt(),
                job.runAt(),
                job.finishedAt(),
                Times.text(spec.timeout()),
                new Retry(retry.attempts(), Times.text(retry.backoff()), Times.text(retry.maxBackoff())),
                spec.callback() == null ? null : Masks.urls(spec.callback()),
                job.progress(),
                job.error(),
                job.attempts());
    }
}
