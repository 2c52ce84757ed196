package dev.sluice.job;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.json.Json;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What became of a job that another comes after. */
@JsonShape
public record StepResult(
        String id,
        @Nullable String name,
        State state,
        @Schema(implementation = Object.class) @Nullable RawJson result) {
    /** Its result as a class, which need not have all its fields. Empty if it has none. */
    public <T> Optional<T> resultAs(Class<T> type) {
        return Json.readStored(result, type, "the result of " + requireNonNullElse(name, id));
    }
}
