package dev.sluice.consumer;

import dev.sluice.core.Core;
import dev.sluice.job.Lane;
import dev.sluice.quarkus.Handlers;
import dev.sluice.quarkus.SluiceSettings;
import dev.sluice.service.Chore;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Starts the core and the consumer at boot, and stops them, in order. */
@Singleton
class Lifecycle {
    private final Core core;
    private final Slots slots;
    private final QueueConsumer consumer;
    private final List<LaneClaimant> claimants;
    private final Drain drain;
    private final Duration patience;

    Lifecycle(
            Core core,
            Handlers handlers,
            Lanes lanes,
            Slots slots,
            QueueConsumer consumer,
            LambdaQueue lambdas,
            SluiceSettings settings) {
        this.core = core;
        this.slots = slots;
        this.consumer = consumer;
        claimants = Stream.of(Lane.values())
                .map(lane -> new LaneClaimant(lane, handlers, core, lanes, slots, consumer))
                .toList();
        drain = new Drain(core, claimants, lambdas, slots, consumer);
        patience = settings.drain();
    }

    void open(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) StartupEvent boot) {
        core.open();
    }

    /** Late, so that no job is claimed by a process that a wrong setting is about to stop, or under a queue's old limits. */
    void claim(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER + 2) StartupEvent boot) {
        consumer.start();
        slots.onFree(() -> {
            if (slots.storedJobsWait()) {
                core.engine.wake();
            }
        });
        claimants.forEach(LaneClaimant::start);
    }

    void start(@Observes @Priority(Integer.MAX_VALUE) StartupEvent boot, Instance<Chore> chores) {
        core.start(chores.stream().toList());
    }

    /** A server is still up at this point, to answer probes and reads and to refuse submits. */
    void drain(@Observes ShutdownDelayInitiatedEvent shutdown) throws InterruptedException {
        drain.run(patience);
    }

    void stop(@Observes ShutdownEvent shutdown) throws InterruptedException {
        // Done already, unless the application has no delay or its start failed halfway.
        drain.run(patience);
        consumer.stop();
        core.close();
    }
}
