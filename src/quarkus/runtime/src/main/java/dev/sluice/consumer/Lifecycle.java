package dev.sluice.consumer;

import dev.sluice.core.Core;
import dev.sluice.job.Lane;
import dev.sluice.quarkus.Handlers;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Starts and stops the consumer and its lanes, for whoever opens and closes the core. */
@Singleton
public class Lifecycle {
    private final Core core;
    private final Slots slots;
    private final QueueConsumer consumer;
    private final List<LaneClaimant> claimants;
    private final Drain drain;

    Lifecycle(Core core, Handlers handlers, Lanes lanes, Slots slots, QueueConsumer consumer, LambdaQueue lambdas) {
        this.core = core;
        this.slots = slots;
        this.consumer = consumer;
        claimants = Stream.of(Lane.values())
                .map(lane -> new LaneClaimant(lane, handlers, core, lanes, slots, consumer))
                .toList();
        drain = new Drain(core, claimants, lambdas, slots, consumer);
    }

    public void start() {
        consumer.start();
        slots.onFree(() -> {
            if (slots.storedJobsWait()) {
                core.engine.wake();
            }
        });
        claimants.forEach(LaneClaimant::start);
    }

    /** From now on the core takes no jobs. Only the first call does anything. */
    public void drain(Duration patience) throws InterruptedException {
        drain.run(patience);
    }

    public void stop() {
        consumer.stop();
    }
}
