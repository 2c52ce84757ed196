package dev.sluice.worker;

import dev.sluice.engine.Engine;
import dev.sluice.engine.EngineThread;
import dev.sluice.queue.Watchers;
import dev.sluice.store.JobStore;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Duration;

/** Starts the moving parts at boot, and stops them, in order. */
@Singleton
class Lifecycle {
    private static final Duration LAST_COMMIT = Duration.ofMillis(200);

    private final JobStore store;
    private final EngineThread engineThread;
    private final Lease lease;
    private final QueueWorker worker;
    private final Drain drain;

    Lifecycle(JobStore store, EngineThread engineThread, Lease lease, QueueWorker worker, Drain drain) {
        this.store = store;
        this.engineThread = engineThread;
        this.lease = lease;
        this.worker = worker;
        this.drain = drain;
    }

    void open(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) StartupEvent boot, Recovery recovery) {
        lease.start();
        engineThread.start();
        recovery.atStart().join();
    }

    /** Late, so that no job is claimed by a process that a wrong setting is about to stop, or under a queue's old limits. */
    void claim(
            @Observes @Priority(Interceptor.Priority.LIBRARY_AFTER + 2) StartupEvent boot,
            Engine engine,
            Claiming claiming,
            HeldClaims held,
            Watchers watchers) {
        worker.start();
        claiming.start(lease::isHeld);
        store.replicas()
                .ifPresent(replicas -> replicas.listen(news -> {
                    engine.hear(news);
                    watchers.hear(news);
                    if (news.revoked()) {
                        held.lookAgain();
                    }
                }));
    }

    /** The server is still up at this point, to answer probes and reads and to refuse submits. */
    void drain(@Observes ShutdownDelayInitiatedEvent shutdown) throws InterruptedException {
        drain.run();
    }

    void stop(@Observes ShutdownEvent shutdown) throws InterruptedException {
        // Done already, unless the start failed halfway.
        drain.run();
        worker.stop();
        lease.stop();
        if (engineThread.stop(LAST_COMMIT)) {
            store.close();
        }
    }
}
