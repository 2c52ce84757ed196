package dev.sluice.service.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sluice.job.Job;
import dev.sluice.job.Masks;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A whole job.
 *
 * @param stack the stack trace that a worker sent with the latest failure
 * @param after the names of the steps that it comes after
 */
@JsonShape
public record JobView(
        @JsonUnwrapped JobSummary summary,
        @Schema(implementation = Object.class) RawJson input,
        @Schema(implementation = Object.class) @Nullable RawJson result,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Schema(implementation = String.class) @Nullable
        RawJson stack,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> after) {

    public static JobView of(Job job, RawJson input, @Nullable RawJson result) {
        return new JobView(JobSummary.of(job), Masks.input(input), result, null, null);
    }
}
