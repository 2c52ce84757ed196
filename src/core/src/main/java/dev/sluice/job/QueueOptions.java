package dev.sluice.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.job.json.JsonShape;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The settings that most queues do without. They are stored as this record's JSON.
 *
 * @param keyRate the most starts a second of one key
 * @param suspendedCapacity null for the usual
 * @param damage why the queue starts nothing until its settings are replaced
 */
@JsonShape
@JsonInclude(JsonInclude.Include.NON_NULL)
public record QueueOptions(
        Order order,
        @Nullable Double keyRate,
        @Nullable Breaker breaker,
        @Nullable Retention retention,
        @Nullable Outbound outbound,
        @Nullable MessageProfile profile,
        @Nullable Integer suspendedCapacity,
        @Nullable String damage) {
    private static final int SUSPENDED_CAPACITY = 1_000_000;

    public static final QueueOptions NONE = new QueueOptions(Order.NONE, null, null, null, null, null);

    /** Stands in for options that cannot be read. It lets go of nothing that they may have kept. */
    public static final QueueOptions UNKNOWN =
            new QueueOptions(Order.STRICT, null, null, new Retention(Times.LONGEST, Times.LONGEST), null, null);

    public QueueOptions(
            Order order,
            @Nullable Double keyRate,
            @Nullable Breaker breaker,
            @Nullable Retention retention,
            @Nullable Outbound outbound,
            @Nullable MessageProfile profile) {
        this(order, keyRate, breaker, retention, outbound, profile, null, null);
    }

    /** How many suspended jobs make submits wait. */
    public int mostSuspended() {
        return requireNonNullElse(suspendedCapacity, SUSPENDED_CAPACITY);
    }

    public QueueOptions damaged(@Nullable String why) {
        return new QueueOptions(order, keyRate, breaker, retention, outbound, profile, suspendedCapacity, why);
    }

    /** For what is about to rely on the settings. */
    public void requireWhole() {
        if (damage != null) {
            throw Refusal.wrongState(damage);
        }
    }

    @JsonIgnore
    public boolean isFifo() {
        return profile != null && profile.ordered();
    }

    public QueueOptions with(@Nullable MessageProfile kept) {
        boolean lacksOrder = kept != null && kept.ordered() && order == Order.NONE;
        return new QueueOptions(
                lacksOrder ? Order.KEY : order, keyRate, breaker, retention, outbound, kept, suspendedCapacity, damage);
    }

    public enum Order {
        NONE,
        /** A key's jobs run one at a time, in the order accepted. */
        KEY,
        /** As {@link #KEY}, and a job that fails for good pauses its key. */
        STRICT;

        public static Order of(String label) {
            return switch (label) {
                case "none" -> NONE;
                case "key" -> KEY;
                case "strict" -> STRICT;
                default -> throw Refusal.invalid("order must be none, key or strict");
            };
        }

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record Breaker(int failures, Duration cooldown) {
        public Breaker {
            Refusal.within("breaker.failures", failures, 1, Integer.MAX_VALUE);
            Times.within("breaker.cooldown", cooldown, Duration.ofMillis(1), Times.LONGEST);
        }
    }

    /** A null follows the service's setting. */
    public record Retention(
            @Nullable Duration succeeded, @Nullable Duration failed) {}

    /** Where the queue's jobs may call, on top of the service's settings. */
    public record Outbound(
            @Nullable List<String> deny, @Nullable List<String> allow) {}
}
