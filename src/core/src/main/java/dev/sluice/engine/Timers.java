package dev.sluice.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the engine has to do later, on a clock that a test can set. Only the engine's thread touches it. */
final class Timers {

    record Timer(long at, long number, Runnable action) {}

    private final NavigableSet<Timer> timers =
            new TreeSet<>(Comparator.comparingLong(Timer::at).thenComparingLong(Timer::number));
    private final Map<Object, Timer> named = new HashMap<>();
    private final LongSupplier clock;
    private final long origin;
    private long made;

    Timers(LongSupplier nanos) {
        clock = nanos;
        origin = nanos.getAsLong();
    }

    /** Nanoseconds since the start. */
    long now() {
        return clock.getAsLong() - origin;
    }

    Timer at(long time, Runnable action) {
        Timer timer = new Timer(time, made++, action);
        timers.add(timer);
        return timer;
    }

    Timer after(Duration delay, Runnable action) {
        return at(now() + delay.toNanos(), action);
    }

    /** Sets the one timer of this name, unless it is set to run sooner. */
    void by(long time, Object name, Runnable action) {
        Timer set = named.get(name);
        if (set == null || time < set.at()) {
            cancel(set);
            named.put(name, at(time, () -> {
                named.remove(name);
                action.run();
            }));
        }
    }

    void cancel(@Nullable Timer timer) {
        if (timer != null) {
            timers.remove(timer);
        }
    }

    void runDue() {
        for (long now = now(); !timers.isEmpty() && timers.first().at() <= now; ) {
            requireNonNull(timers.pollFirst()).action().run();
        }
    }

    long nanosToNext() {
        return timers.isEmpty() ? Long.MAX_VALUE : Math.max(0, timers.first().at() - now());
    }
}
