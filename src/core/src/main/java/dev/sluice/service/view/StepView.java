package dev.sluice.service.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.Job;
import dev.sluice.job.StepEntry;
import dev.sluice.job.StepEntry.Kind;
import dev.sluice.job.StepEntry.Status;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a durable function. Its value is not masked, since a worker replays it.
 *
 * @param attempts the tries that have ended
 * @param until when a sleep ends, a wait times out, or a step is tried again
 */
@JsonShape
public record StepView(
        String name,
        Kind kind,
        Status state,
        @Schema(implementation = Object.class) @Nullable RawJson value,
        @Nullable String error,
        int attempts,
        Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable Instant until,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> signals,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> children) {

    public static StepView of(StepEntry entry, Job job) {
        return new StepView(
                entry.id().name(),
                entry.kind(),
                entry.isOver() || !job.state().isFinal() ? entry.status() : Status.CANCELLED,
                entry.value(),
                entry.error(),
                entry.attempts(),
                entry.startedAt(),
                entry.isOver() ? entry.changedAt() : null,
                entry.until(),
                entry.kind() == Kind.WAIT ? entry.awaits() : null,
                entry.kind() == Kind.JOIN ? entry.awaits() : null);
    }
}
