package dev.sluice.worker;

import dev.sluice.job.json.JsonShape;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A worker's word that it wants no more jobs. */
@JsonShape
@Schema(requiredProperties = "worker")
public record StopRequest(@Nullable String worker) {}
