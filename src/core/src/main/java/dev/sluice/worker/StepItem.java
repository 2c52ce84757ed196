package dev.sluice.worker;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sluice.engine.command.RecordStep;
import dev.sluice.job.Claim;
import dev.sluice.job.Limits;
import dev.sluice.job.Names;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.StepCall;
import dev.sluice.job.Times;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.request.JobRequest;
import dev.sluice.service.request.Submissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One durable call as a worker sends it.
 *
 * @param attempt which try of a step has ended. Without it, the item asks whether the step may be tried again
 * @param took the milliseconds of that try
 */
@JsonShape
@Schema(requiredProperties = {"claim", "name", "kind"})
public record StepItem(
        @Nullable String claim,
        @Nullable String name,

        @Schema(enumeration = {"step", "sleep", "wait", "start", "join"}) @Nullable
        String kind,

        @Nullable Integer attempt,
        @Nullable Long took,
        @Schema(implementation = Object.class) @Nullable RawJson value,
        @Nullable String error,
        JobRequest.@Nullable RetryRequest retry,
        @Nullable Boolean permanent,
        @Nullable String retryAfter,
        @JsonProperty("for") @Nullable String patience,
        @Nullable List<@Nullable String> signals,
        @Schema(implementation = JobRequest.class) @Nullable RawJson job,
        @Nullable List<@Nullable String> children) {

    private static final int MOST_SIGNALS = 100;

    /** Empty for a claim that Sluice never gave out, or not to this caller. */
    Optional<RecordStep> command(Submissions submissions, QueueScope scope) {
        String step = Names.step("a step's name", Refusal.required("name", name));
        try {
            StepCall call = call(submissions, scope);
            return Claim.parse(Refusal.required("claim", claim))
                    .filter(parsed -> scope.allows(parsed.queue()))
                    .map(parsed -> new RecordStep(parsed, step, call));
        } catch (Refusal mistake) {
            throw mistake.at("the step \"" + step + "\"");
        }
    }

    private StepCall call(Submissions submissions, QueueScope scope) {
        return switch (Refusal.required("kind", kind)) {
            case "step" -> attempt == null && value == null && error == null ? new StepCall.TryAgain() : tried();
            case "sleep" ->
                new StepCall.Sleep(
                        Times.duration("for", Refusal.required("for", patience), Duration.ZERO, Times.LONGEST));
            case "wait" ->
                new StepCall.Wait(
                        ClaimRequest.listed("signals", signals, MOST_SIGNALS, Names::key),
                        Times.durationOrNull("for", patience, Duration.ZERO));
            case "start" -> start(Refusal.required("job", job), submissions, scope);
            case "join" -> new StepCall.Join(ClaimRequest.listed("children", children, Limits.STEPS, Names::key));
            default -> throw Refusal.invalid("kind must be step, sleep, wait, start or join");
        };
    }

    private StepCall tried() {
        long millis = requireNonNullElse(took, 0L);
        if (millis < 0 || millis > Times.LONGEST.toMillis()) {
            throw Refusal.invalid("took must be the milliseconds that the try took, not " + millis);
        }
        return new StepCall.Tried(
                Refusal.within("attempt", Refusal.required("attempt", attempt), 1, Integer.MAX_VALUE),
                Duration.ofMillis(millis),
                error == null
                        ? new Outcome.Succeeded(value)
                        : new Outcome.Failed(
                                error,
                                requireNonNullElse(permanent, false),
                                Times.durationOrNull("retryAfter", retryAfter, Duration.ZERO),
                                null),
                JobRequest.policy(null, retry));
    }

    private static StepCall start(RawJson json, Submissions submissions, QueueScope scope) {
        try {
            NewJob child = submissions.job(json.bytes(), null);
            scope.check(child.spec().queue());
            return new StepCall.Start(child);
        } catch (Refusal refusal) {
            return new StepCall.Refused(refusal.getMessage());
        }
    }
}
