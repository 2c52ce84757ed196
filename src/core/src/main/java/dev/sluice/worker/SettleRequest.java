package dev.sluice.worker;

import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Outcomes. They are read one by one, so that a mistake in one leaves the others alone. */
@JsonShape
@Schema(requiredProperties = "items")
public record SettleRequest(
        @Schema(type = SchemaType.ARRAY, implementation = SettleItem.class) @Nullable
        List<@Nullable RawJson> items) {}
