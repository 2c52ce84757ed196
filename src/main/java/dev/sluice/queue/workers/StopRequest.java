package dev.sluice.queue.workers;

import io.quarkus.runtime.annotations.RegisterForReflection;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A worker's word that it wants no more jobs. */
@RegisterForReflection
@Schema(requiredProperties = "worker")
public record StopRequest(@Nullable String worker) {}
