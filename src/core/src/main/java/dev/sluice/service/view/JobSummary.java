package dev.sluice.service.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.Attempt;
import dev.sluice.job.Awaited;
import dev.sluice.job.Callback;
import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Progress;
import dev.sluice.job.RetryPolicy;
import dev.sluice.job.State;
import dev.sluice.job.Times;
import dev.sluice.job.Upstream;
import dev.sluice.job.json.JsonShape;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A job without its input and result. It leaves out the fields that only some jobs have, such as a step's {@code name}. */
@JsonShape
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
        @Schema(implementation = Object.class) @Nullable Callback callback,
        int priority,
        @Nullable String unique,
        @Nullable Instant expiresAt,
        Map<String, String> labels,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String name,
        @JsonInclude(JsonInclude.Include.NON_NULL) Upstream.@Nullable When when,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String parent,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String schedule,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant editedAt,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Awaited> waitingFor,
        @Nullable Progress progress,
        @Nullable String error,
        List<Attempt> attempts) {

    public record Retry(int attempts, String backoff, String maxBackoff) {
        public static Retry of(RetryPolicy retry) {
            return new Retry(retry.attempts(), Times.text(retry.backoff()), Times.text(retry.maxBackoff()));
        }
    }

    public static JobSummary of(Job job) {
        JobSpec spec = job.spec();
        JobOptions options = spec.options();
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
                Retry.of(spec.retry()),
                spec.callback(),
                options.priority(),
                options.unique(),
                options.expiresAt(),
                options.labels(),
                options.name(),
                job.upstream() == null ? null : job.upstream().when(),
                job.parents().first(),
                options.schedule(),
                options.editedAt(),
                job.steps().waits(),
                job.progress(),
                job.error(),
                job.attempts());
    }
}
