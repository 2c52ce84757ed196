package dev.sluice.queue.view;

import dev.sluice.job.RawJson;
import dev.sluice.job.State;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What became of a job that another comes after. */
@RegisterForReflection
public record StepResult(
        String id,
        @Nullable String name,
        State state,
        @Schema(implementation = Object.class) @Nullable RawJson result) {}
