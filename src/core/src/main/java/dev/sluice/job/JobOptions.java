package dev.sluice.job;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What most jobs do without.
 *
 * @param timed whether it was to wait for a time, and not for a delay
 * @param name its name in its workflow
 * @param next the sequence numbers of the steps that come after it
 * @param schedule the schedule whose run it is
 * @param replacedBy the job that brought a newer input under its unique name, so that it never runs again
 * @param editedAt when a retry by hand last changed its input
 * @param damage why its row could not be read whole; such a job is never run
 */
public record JobOptions(
        int priority,
        @Nullable String unique,
        @Nullable Instant expiresAt,
        boolean timed,
        Map<String, String> labels,
        @Nullable String tracestate,
        @Nullable String name,
        List<Long> next,
        @Nullable String schedule,
        @Nullable String replacedBy,
        Parents parents,
        @Nullable Instant editedAt,
        @Nullable String damage) {

    public static final JobOptions NONE = new JobOptions(0, null, null, Map.of(), null);

    /** What a submit can ask for. */
    public JobOptions(
            int priority,
            @Nullable String unique,
            @Nullable Instant expiresAt,
            Map<String, String> labels,
            @Nullable String name) {
        this(priority, unique, expiresAt, false, labels, null, name, List.of(), null, null, Parents.NONE, null, null);
    }

    public JobOptions withExpiry(@Nullable Instant time) {
        return new JobOptions(
                priority,
                unique,
                time,
                timed,
                labels,
                tracestate,
                name,
                next,
                schedule,
                replacedBy,
                parents,
                editedAt,
                damage);
    }

    public JobOptions asTimed() {
        return new JobOptions(
                priority,
                unique,
                expiresAt,
                true,
                labels,
                tracestate,
                name,
                next,
                schedule,
                replacedBy,
                parents,
                editedAt,
                damage);
    }

    public JobOptions withLabel(String label, String value) {
        Map<String, String> all = new LinkedHashMap<>(labels);
        all.put(label, value);
        return new JobOptions(
                priority,
                unique,
                expiresAt,
                timed,
                all,
                tracestate,
                name,
                next,
                schedule,
                replacedBy,
                parents,
                editedAt,
                damage);
    }

    public JobOptions withTracestate(@Nullable String state) {
        return new JobOptions(
                priority,
                unique,
                expiresAt,
                timed,
                labels,
                state,
                name,
                next,
                schedule,
                replacedBy,
                parents,
                editedAt,
                damage);
    }

    public JobOptions asStep(@Nullable String called, List<Long> before) {
        return new JobOptions(
                priority,
                unique,
                expiresAt,
                timed,
                labels,
                tracestate,
                called,
                before,
                schedule,
                replacedBy,
                parents,
                editedAt,
                damage);
    }

    public JobOptions withSchedule(@Nullable String fired) {
        return new JobOptions(
                priority,
                unique,
                expiresAt,
                timed,
                labels,
                tracestate,
                name,
                next,
                fired,
                replacedBy,
                parents,
                editedAt,
                damage);
    }

    public JobOptions withReplacement(String job) {
        return new JobOptions(
                priority,
                unique,
                expiresAt,
                timed,
                labels,
                tracestate,
                name,
                next,
                schedule,
                job,
                parents,
                editedAt,
                damage);
    }

    public JobOptions with(Parents others) {
        return new JobOptions(
                priority,
                unique,
                expiresAt,
                timed,
                labels,
                tracestate,
                name,
                next,
                schedule,
                replacedBy,
                others,
                editedAt,
                damage);
    }

    public JobOptions withoutUnique() {
        return new JobOptions(
                priority,
                null,
                expiresAt,
                timed,
                labels,
                tracestate,
                name,
                next,
                schedule,
                replacedBy,
                parents,
                editedAt,
                damage);
    }

    public JobOptions edited(Instant at) {
        return new JobOptions(
                priority,
                unique,
                expiresAt,
                timed,
                labels,
                tracestate,
                name,
                next,
                schedule,
                replacedBy,
                parents,
                at,
                damage);
    }

    public JobOptions damaged(String why) {
        return new JobOptions(
                priority,
                unique,
                expiresAt,
                timed,
                labels,
                tracestate,
                name,
                next,
                schedule,
                replacedBy,
                parents,
                editedAt,
                why);
    }
}
