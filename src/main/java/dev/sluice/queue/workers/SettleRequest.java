package dev.sluice.queue.workers;

import dev.sluice.job.RawJson;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Outcomes. They are read one by one, so that a mistake in one leaves the others alone. */
@RegisterForReflection
@Schema(requiredProperties = "items")
public record SettleRequest(
        @Schema(type = SchemaType.ARRAY, implementation = SettleItem.class) @Nullable
        List<@Nullable RawJson> items) {}
