package dev.sluice.service.request;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A batch as a caller sends it. Its jobs are read one by one, so that each is held to the limits of a job. */
@JsonShape
@JsonInclude(JsonInclude.Include.NON_NULL)
@Schema(requiredProperties = "jobs")
public record BatchRequest(
        @Schema(type = SchemaType.ARRAY, implementation = JobRequest.class) @Nullable
        List<@Nullable RawJson> jobs,

        @Schema(implementation = Object.class) @Nullable RawJson callback) {

    /** The request as a read may show it. */
    public BatchRequest masked() {
        List<@Nullable RawJson> hidden = new ArrayList<>();
        for (RawJson job : Objects.requireNonNull(jobs)) {
            hidden.add(Json.write(Json.read(Objects.requireNonNull(job).bytes(), JobRequest.class)
                    .masked()));
        }
        return new BatchRequest(hidden, CallbackJobs.masked(callback));
    }
}
