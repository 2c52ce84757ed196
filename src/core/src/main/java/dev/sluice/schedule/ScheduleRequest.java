package dev.sluice.schedule;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.request.BatchRequest;
import dev.sluice.service.request.JobRequest;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A schedule as a caller sends it. The read-only fields of a read are ignored. */
@JsonShape
@JsonIgnoreProperties({"name", "nextRunAt", "last", "lastSuccessAt", "skipped", "lastSkippedAt"})
@Schema(requiredProperties = "cron")
public record ScheduleRequest(
        @Nullable String cron,
        @Nullable String zone,
        @Nullable Boolean paused,
        @Schema(implementation = JobRequest.class) @Nullable RawJson job,

        @Schema(implementation = BatchRequest.class) @Nullable
        RawJson batch) {

    /** The JSON of the job or of the batch. */
    byte[] work() {
        RawJson work = job != null ? job : batch;
        if (work == null || (job != null && batch != null)) {
            throw Refusal.invalid("a schedule needs either a job or a batch");
        }
        if (!work.isObject()) {
            throw Refusal.invalid((job != null ? "job" : "batch") + " must be a JSON object");
        }
        return work.bytes();
    }
}
