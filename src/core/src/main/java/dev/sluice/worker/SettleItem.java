package dev.sluice.worker;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Claim;
import dev.sluice.job.Errors;
import dev.sluice.job.Limits;
import dev.sluice.job.Masks;
import dev.sluice.job.Names;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.Progress;
import dev.sluice.job.Refusal;
import dev.sluice.job.Times;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.request.JobRequest;
import dev.sluice.service.request.Submissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** One outcome as a worker sends it. */
@JsonShape
@Schema(requiredProperties = {"claim", "outcome"})
public record SettleItem(
        @Nullable String claim,

        @Schema(enumeration = {"succeeded", "failed", "suspended", "released", "returned"}) @Nullable
        String outcome,

        @Schema(implementation = Object.class) @Nullable RawJson result,

        @Schema(type = SchemaType.ARRAY, implementation = JobRequest.class) @Nullable
        List<@Nullable RawJson> spawn,

        @Nullable String error,
        @Nullable String stack,
        @Nullable Boolean permanent,
        @Nullable Boolean crashed,
        @Nullable String retryAfter,
        @Nullable String step,
        @Nullable List<@Nullable String> on,
        @Nullable String delay,
        @Nullable Progress progress,
        @Nullable List<@Nullable LogItem> log) {

    /** All that is read of an item that is invalid. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    record Named(@Nullable String claim) {}

    /** Empty for a claim that Sluice never gave out. */
    Optional<Settle> command(Submissions submissions) {
        Claims.checkProgress(progress);
        Outcome checked = checked();
        List<NewJob> children =
                spawn == null || !(checked instanceof Outcome.Succeeded) ? List.of() : submissions.spawn(spawn);
        return Claim.parse(Refusal.required("claim", claim))
                .map(parsed -> new Settle(parsed, checked, progress, children, LogItem.lines(log), null));
    }

    private Outcome checked() {
        String kind = Refusal.required("outcome", outcome);
        Outcome checked =
                switch (kind) {
                    case "succeeded" -> new Outcome.Succeeded(result);
                    case "failed" ->
                        new Outcome.Failed(
                                why(),
                                requireNonNullElse(permanent, false),
                                Times.durationOrNull("retryAfter", retryAfter, Duration.ZERO),
                                result,
                                stack == null
                                        ? null
                                        : Json.write(Masks.urls(
                                                stack.substring(0, Math.min(stack.length(), Limits.STACK_CHARS)))),
                                step == null ? null : Names.step("step", step));
                    case "suspended" -> new Outcome.Suspended(ClaimRequest.listed("on", on, Limits.STEPS, Names::step));
                    case "released" ->
                        delay == null
                                ? new Outcome.Released("its worker released it", Duration.ZERO)
                                : new Outcome.Postponed(Times.duration("delay", delay, Duration.ZERO, Times.LONGEST));
                    case "returned" -> new Outcome.Returned();
                    default ->
                        throw Refusal.invalid("outcome must be succeeded, failed, suspended, released or returned");
                };
        onlyWith("succeeded", "spawn", spawn == null || spawn.isEmpty() ? null : spawn);
        onlyWith("failed", "retryAfter", retryAfter);
        onlyWith("failed", "crashed", crashed);
        onlyWith("failed", "step", step);
        onlyWith("suspended", "on", on);
        onlyWith("released", "delay", delay);
        return checked.bytes() > Limits.RESULT_BYTES
                ? Outcome.Failed.forGood(Errors.resultTooLarge(checked.bytes()))
                : checked;
    }

    private String why() {
        String why = requireNonNullElse(error, "the worker reported a failure, and no error");
        return requireNonNullElse(crashed, false) ? Errors.crashed(why) : why;
    }

    private void onlyWith(String kind, String field, @Nullable Object value) {
        if (value != null && !kind.equals(outcome)) {
            throw Refusal.invalid(field + " goes only with the outcome " + kind);
        }
    }
}
