package dev.sluice.service.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.sluice.address.AddressRules;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.job.Times;
import dev.sluice.job.json.JsonShape;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A queue's settings as a caller sends them. The read-only fields of a read are ignored. */
@JsonShape
@JsonIgnoreProperties({"name", "counts", "oldestQueuedAt", "damage"})
public record QueueRequest(
        @Nullable Integer capacity,
        @Nullable Integer suspendedCapacity,
        @Nullable String whenFull,
        @Nullable String maxWait,
        @Nullable Integer concurrency,
        @Nullable Integer keyConcurrency,
        @Nullable Integer keyCapacity,
        @Nullable Double rate,
        @Nullable String order,
        @Nullable Double keyRate,
        @Nullable Breaker breaker,
        @Nullable Retention retention,
        QueueOptions.@Nullable Outbound outbound,
        @Nullable Boolean paused) {

    public record Breaker(
            @Nullable Integer failures, @Nullable String cooldown) {
        public static @Nullable Breaker of(QueueOptions.@Nullable Breaker set) {
            return set == null ? null : new Breaker(set.failures(), Times.text(set.cooldown()));
        }

        QueueOptions.Breaker checked() {
            return new QueueOptions.Breaker(
                    requireNonNullElse(failures, 5),
                    Times.duration(
                            "breaker.cooldown",
                            requireNonNullElse(cooldown, "30s"),
                            Duration.ofMillis(1),
                            Times.LONGEST));
        }
    }

    public record Retention(
            @Nullable String succeeded, @Nullable String failed) {
        public static @Nullable Retention of(QueueOptions.@Nullable Retention set) {
            return set == null ? null : new Retention(text(set.succeeded()), text(set.failed()));
        }

        QueueOptions.Retention checked() {
            return new QueueOptions.Retention(
                    Times.durationOrNull("retention.succeeded", succeeded, Duration.ZERO),
                    Times.durationOrNull("retention.failed", failed, Duration.ZERO));
        }

        private static @Nullable String text(@Nullable Duration duration) {
            return duration == null ? null : Times.text(duration);
        }
    }

    /** The request that would leave these settings as they are. */
    public static QueueRequest of(QueueSettings settings) {
        QueueLimits limits = settings.limits();
        QueueOptions options = settings.options();
        options.requireWhole();
        return new QueueRequest(
                limits.capacity(),
                options.suspendedCapacity(),
                limits.whenFull().label(),
                Times.text(limits.maxWait()),
                limits.concurrency(),
                limits.keyConcurrency(),
                limits.keyCapacity(),
                limits.rate(),
                options.order().label(),
                options.keyRate(),
                Breaker.of(options.breaker()),
                Retention.of(options.retention()),
                options.outbound(),
                settings.paused());
    }

    public QueueSettings over(QueueLimits defaults, boolean wasPaused) {
        if (outbound != null) {
            AddressRules.of(outbound); // Refuses an entry that is no range.
        }
        QueueOptions options = new QueueOptions(
                order == null ? QueueOptions.Order.NONE : QueueOptions.Order.of(order),
                QueueLimits.checkRate("keyRate", keyRate),
                breaker == null ? null : breaker.checked(),
                retention == null ? null : retention.checked(),
                outbound,
                null,
                suspendedCapacity == null
                        ? null
                        : (Integer) Refusal.within("suspendedCapacity", suspendedCapacity, 1, Integer.MAX_VALUE),
                null);
        return new QueueSettings(over(defaults), options, requireNonNullElse(paused, wasPaused));
    }

    public QueueLimits over(QueueLimits defaults) {
        return new QueueLimits(
                requireNonNullElse(capacity, defaults.capacity()),
                whenFull == null ? defaults.whenFull() : QueueLimits.WhenFull.of(whenFull),
                maxWait == null
                        ? defaults.maxWait()
                        : Times.duration("maxWait", maxWait, Duration.ZERO, QueueLimits.LONGEST_WAIT),
                requireNonNullElse(concurrency, defaults.concurrency()),
                requireNonNullElse(keyConcurrency, defaults.keyConcurrency()),
                keyCapacity == null ? defaults.keyCapacity() : keyCapacity,
                rate == null ? defaults.rate() : rate);
    }
}
