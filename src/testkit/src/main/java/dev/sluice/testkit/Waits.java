package dev.sluice.testkit;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waiting on a condition. */
public final class Waits {

    /** Long enough for a busy machine. Only a failing test waits it out; {@code -Dtest.patience=10} fails sooner. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("test.patience", 120));

    private Waits() {}

    public static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .dontCatchUncaughtExceptions();
    }
}
