package dev.sluice.launch;

import dev.sluice.consumer.Lifecycle;
import dev.sluice.core.Core;
import dev.sluice.service.Chore;
import dev.sluice.settings.SluiceSettings;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Duration;

/** Starts the core and the consumer at boot, and stops them, in order. */
@Singleton
class StartAndStop {
    private final Core core;
    private final Lifecycle consumer;
    private final Duration patience;

    StartAndStop(Core core, Lifecycle consumer, SluiceSettings settings) {
        this.core = core;
        this.consumer = consumer;
        patience = settings.drain();
    }

    void open(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) StartupEvent boot) {
        core.open();
    }

    /** Late, so that no job is claimed by a process that a wrong setting is about to stop, or under a queue's old limits. */
    void claim(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER + 2) StartupEvent boot) {
        consumer.start();
    }

    void start(@Observes @Priority(Integer.MAX_VALUE) StartupEvent boot, Instance<Chore> chores) {
        core.start(chores.stream().toList());
    }

    /** It is still up at this point, to answer probes and reads and to refuse submits. */
    void drain(@Observes ShutdownDelayInitiatedEvent shutdown) throws InterruptedException {
        consumer.drain(patience);
    }

    void stop(@Observes ShutdownEvent shutdown) throws InterruptedException {
        // Done already, unless the start failed halfway.
        consumer.drain(patience);
        consumer.stop();
        core.close();
    }
}
