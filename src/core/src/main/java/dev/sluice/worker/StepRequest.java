package dev.sluice.worker;

import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The durable calls of any of a worker's jobs. */
@JsonShape
@Schema(requiredProperties = "items")
public record StepRequest(
        @Schema(type = SchemaType.ARRAY, implementation = StepItem.class) @Nullable
        List<@Nullable RawJson> items) {}
