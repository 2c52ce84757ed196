package dev.sluice.queue.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sluice.job.Job;
import dev.sluice.job.Masks;
import dev.sluice.job.RawJson;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A whole job. */
@RegisterForReflection
public record JobView(
        @JsonUnwrapped JobSummary summary,
        @Schema(implementation = Object.class) RawJson input,
        @Schema(implementation = Object.class) @Nullable RawJson result) {

    public static JobView of(Job job, RawJson input, @Nullable RawJson result) {
        return new JobView(JobSummary.of(job), Masks.input(input), result);
    }
}
