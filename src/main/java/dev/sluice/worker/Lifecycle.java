package dev.sluice.worker;

import dev.sluice.job.Refusal;
import dev.sluice.queue.Watchers;
import dev.sluice.queue.claim.Claims;
import dev.sluice.queue.claim.Recovery;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.store.JobStore;
import dev.sluice.store.News;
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
    private final Writer writer;
    private final Claims claims;
    private final Recovery recovery;
    private final Watchers watchers;
    private final Lease lease;
    private final QueueWorker worker;
    private final Drain drain;

    Lifecycle(
            JobStore store,
            Writer writer,
            Claims claims,
            Recovery recovery,
            Watchers watchers,
            Lease lease,
            QueueWorker worker,
            Drain drain) {
        this.store = store;
        this.writer = writer;
        this.claims = claims;
        this.recovery = recovery;
        this.watchers = watchers;
        this.lease = lease;
        this.worker = worker;
        this.drain = drain;
    }

    /** Late, so that no job is claimed by a process that a wrong setting is about to stop. */
    void start(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) StartupEvent boot) {
        lease.start();
        writer.start();
        // After one commit, the jobs that a crash interrupted are back in the queue.
        writer.change(Ledger::now)
                .onFailure(Refusal.class)
                .recoverWithNull()
                .await()
                .indefinitely();
        worker.start();
        claims.start(lease::isHeld);
        store.replicas().ifPresent(replicas -> replicas.listen(this::heard));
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
        if (writer.stop(LAST_COMMIT)) {
            store.close();
        }
    }

    private void heard(News news) {
        if (news == News.REVOKED) {
            recovery.compareClaims();
        }
        writer.wake();
        watchers.lookAgain();
    }
}
