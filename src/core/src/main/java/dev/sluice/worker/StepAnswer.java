package dev.sluice.worker;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.engine.command.RecordStep;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Masks;
import dev.sluice.job.Refusal;
import dev.sluice.job.StepEntry;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What became of one durable call.
 *
 * @param status {@code held}, with how the entry stands; {@code cancelled} or {@code lost}; or {@code invalid}, with an error
 * @param cursor where the list of the job's steps has a value that is too large to stand here
 */
@JsonShape
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StepAnswer(
        String status,
        StepEntry.@Nullable Status state,
        @Nullable Integer attempts,
        @Schema(implementation = Object.class) @Nullable RawJson value,
        @Nullable String cursor,
        @Nullable String error) {

    static final StepAnswer LOST = bare(ClaimStatus.LOST.label(), null);

    /** So that the answer to 1,000 calls stays small. */
    private static final int LARGEST_VALUE = 4096;

    public record Items(List<StepAnswer> items) {}

    static StepAnswer of(RecordStep.Recorded recorded) {
        StepEntry entry = recorded.entry();
        if (entry == null) {
            return recorded.claim() == ClaimStatus.CANCELLED ? bare(ClaimStatus.CANCELLED.label(), null) : LOST;
        }
        // The worker has a step's value already.
        RawJson value = entry.kind() == StepEntry.Kind.STEP ? null : entry.value();
        boolean large = value != null && value.bytes().length > LARGEST_VALUE;
        return new StepAnswer(
                ClaimStatus.HELD.label(),
                entry.status(),
                entry.attempts(),
                large ? null : value,
                large ? Long.toString(entry.number() - 1) : null,
                entry.error());
    }

    static StepAnswer invalid(Refusal mistake) {
        return bare("invalid", Masks.urls(mistake.getMessage()));
    }

    private static StepAnswer bare(String status, @Nullable String error) {
        return new StepAnswer(status, null, null, null, null, error);
    }
}
