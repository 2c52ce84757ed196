package dev.sluice.service.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.JobOptions;
import dev.sluice.job.Limits;
import dev.sluice.job.Masks;
import dev.sluice.job.Names;
import dev.sluice.job.NewJob;
import dev.sluice.job.Policy;
import dev.sluice.job.Refusal;
import dev.sluice.job.Times;
import dev.sluice.job.Upstream;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A job as a caller sends it. Only a member of a batch may have the last three fields. */
@JsonShape
@JsonInclude(JsonInclude.Include.NON_NULL)
@Schema(requiredProperties = "type")
public record JobRequest(
        @Nullable String type,
        @Schema(implementation = Object.class) @Nullable RawJson input,
        @Nullable String queue,
        @Nullable String key,
        @Nullable String delay,
        @Nullable String runAt,
        @Nullable String timeout,
        @Nullable RetryRequest retry,
        @Schema(implementation = Object.class) @Nullable RawJson callback,
        @Nullable Integer priority,
        @Nullable String unique,
        @Nullable String onDuplicate,
        @Nullable String expires,
        @Nullable String expiresAt,
        @Nullable Map<String, @Nullable String> labels,
        @Nullable String name,
        @Nullable List<@Nullable String> after,
        @Nullable String when) {

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record RetryRequest(
            @Nullable Integer attempts,
            @Nullable String backoff,
            @Nullable String maxBackoff) {}

    /** What a job or a type says of its time-out and retries. */
    public static Policy policy(@Nullable String timeout, @Nullable RetryRequest retry) {
        Duration limit = Times.durationOrNull("timeout", timeout, Duration.ofMillis(1));
        if (retry == null) {
            return new Policy(limit, null, null, null);
        }
        Integer attempts = retry.attempts();
        return new Policy(
                limit,
                attempts == null ? null : (Integer) Refusal.within("retry.attempts", attempts, 1, Limits.ATTEMPTS),
                Times.durationOrNull("retry.backoff", retry.backoff(), Duration.ZERO),
                Times.durationOrNull("retry.maxBackoff", retry.maxBackoff(), Duration.ZERO));
    }

    /** The request as a read may show it. */
    public JobRequest masked() {
        RawJson hidden = input == null ? null : Masks.input(input);
        return new JobRequest(
                type,
                hidden,
                queue,
                key,
                delay,
                runAt,
                timeout,
                retry,
                CallbackJobs.masked(callback),
                priority,
                unique,
                onDuplicate,
                expires,
                expiresAt,
                labels,
                name,
                after,
                when);
    }

    JobOptions options() {
        if (priority == null && unique == null && labels == null && name == null) {
            return JobOptions.NONE;
        }
        return new JobOptions(
                Refusal.within("priority", requireNonNullElse(priority, 0), -Limits.PRIORITY, Limits.PRIORITY),
                unique == null ? null : Names.key("unique", unique),
                null,
                checkedLabels(),
                name == null ? null : Names.key("name", name));
    }

    NewJob.Moment due() {
        return requireNonNullElse(moment("delay", delay, "runAt", runAt), NewJob.Moment.NOW);
    }

    NewJob.@Nullable Moment expiry() {
        return moment("expires", expires, "expiresAt", expiresAt);
    }

    boolean replaces() {
        if (onDuplicate != null && !onDuplicate.equals("keep") && !onDuplicate.equals("replace")) {
            throw Refusal.invalid("onDuplicate must be keep or replace");
        } else if (onDuplicate != null && unique == null) {
            throw Refusal.invalid("onDuplicate needs unique, the name by which duplicates are known");
        }
        return "replace".equals(onDuplicate);
    }

    NewJob.@Nullable After steps() {
        Upstream.When condition = when == null ? Upstream.When.SUCCEEDED : Upstream.When.of(when);
        if (after == null || after.isEmpty()) {
            if (condition == Upstream.When.FAILED) {
                throw Refusal.invalid("when needs after, the names of the steps that it is about");
            }
            return null;
        }
        return new NewJob.After(
                after.stream()
                        .map(step -> Names.key("a name in after", Refusal.required("a name in after", step)))
                        .distinct()
                        .toList(),
                condition);
    }

    private Map<String, String> checkedLabels() {
        if (labels == null) {
            return Map.of();
        }
        Refusal.within("the number of labels", labels.size(), 0, Limits.LABELS);
        Map<String, String> checked = new LinkedHashMap<>();
        labels.forEach((label, value) ->
                checked.put(label, Names.label(label, Refusal.required("labels." + label, value))));
        return checked;
    }

    private static NewJob.@Nullable Moment moment(
            String lateField, @Nullable String late, String timeField, @Nullable String time) {
        if (late != null && time != null) {
            throw Refusal.invalid("give " + lateField + " or " + timeField + ", not both");
        } else if (time != null) {
            return new NewJob.Moment(Times.instant(timeField, time), Duration.ZERO);
        }
        return late == null
                ? null
                : new NewJob.Moment(null, Times.duration(lateField, late, Duration.ZERO, Times.LONGEST));
    }
}
