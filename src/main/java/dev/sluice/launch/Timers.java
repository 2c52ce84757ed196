package dev.sluice.launch;

import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduler;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;

/**
 * Holds back the {@code @Scheduled} methods until the start has succeeded. Quarkus runs them from its first moment, when
 * they would open the store under settings that are not checked yet, and log a wrong one as a stack trace.
 */
@Dependent
class Timers {

    void hold(@Observes @Priority(Integer.MIN_VALUE) StartupEvent start, Scheduler scheduler) {
        scheduler.pause();
    }

    void release(@Observes @Priority(Integer.MAX_VALUE) StartupEvent start, Scheduler scheduler) {
        scheduler.resume();
    }
}
