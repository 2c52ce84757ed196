package dev.sluice.job;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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
        return changed(copy -> copy.expiresAt = time);
    }

    public JobOptions asTimed() {
        return changed(copy -> copy.timed = true);
    }

    public JobOptions withLabel(String label, String value) {
        Map<String, String> all = new LinkedHashMap<>(labels);
        all.put(label, value);
        return changed(copy -> copy.labels = all);
    }

    public JobOptions withTracestate(@Nullable String state) {
        return changed(copy -> copy.tracestate = state);
    }

    public JobOptions asStep(@Nullable String called, List<Long> before) {
        return changed(copy -> {
            copy.name = called;
            copy.next = before;
        });
    }

    public JobOptions withSchedule(@Nullable String fired) {
        return changed(copy -> copy.schedule = fired);
    }

    public JobOptions withReplacement(String job) {
        return changed(copy -> copy.replacedBy = job);
    }

    public JobOptions with(Parents others) {
        return changed(copy -> copy.parents = others);
    }

    public JobOptions withoutUnique() {
        return changed(copy -> copy.unique = null);
    }

    public JobOptions edited(Instant at) {
        return changed(copy -> copy.editedAt = at);
    }

    public JobOptions damaged(String why) {
        return changed(copy -> copy.damage = why);
    }

    private JobOptions changed(Consumer<Copy> change) {
        Copy copy = new Copy();
        change.accept(copy);
        return new JobOptions(
                priority,
                copy.unique,
                copy.expiresAt,
                copy.timed,
                copy.labels,
                copy.tracestate,
                copy.name,
                copy.next,
                copy.schedule,
                copy.replacedBy,
                copy.parents,
                copy.editedAt,
                copy.damage);
    }

    /** The fields that can change, while one does. */
    private final class Copy {
        @Nullable
        String unique = unique();

        @Nullable
        Instant expiresAt = expiresAt();

        boolean timed = timed();
        Map<String, String> labels = labels();

        @Nullable
        String tracestate = tracestate();

        @Nullable
        String name = name();

        List<Long> next = next();

        @Nullable
        String schedule = schedule();

        @Nullable
        String replacedBy = replacedBy();

        Parents parents = parents();

        @Nullable
        Instant editedAt = editedAt();

        @Nullable
        String damage = damage();
    }
}
