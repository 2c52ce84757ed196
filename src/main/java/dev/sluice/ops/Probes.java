package dev.sluice.ops;

import dev.sluice.engine.Engine;
import dev.sluice.engine.EngineThread;
import dev.sluice.queue.Upkeep;
import dev.sluice.queue.WorkQueue;
import dev.sluice.store.JobStore;
import dev.sluice.worker.QueueWorker;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.function.BooleanSupplier;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/**
 * The health checks. Each reads a flag on the event loop, so that no load delays a probe. A full queue fails none: it
 * is full for every replica, and its callers should hear 429.
 */
@Singleton
class Probes {
    /** Only what a restart mends. */
    @Produces
    @Singleton
    @Liveness
    AsyncHealthCheck consumer(QueueWorker worker, EngineThread engine, Upkeep upkeep) {
        return check("consumer", () -> worker.isHealthy() && engine.isHealthy() && upkeep.isHealthy());
    }

    @Produces
    @Singleton
    @Readiness
    AsyncHealthCheck accepting(WorkQueue queue) {
        return check("accepting", () -> !queue.isDraining());
    }

    @Produces
    @Singleton
    @Readiness
    AsyncHealthCheck store(Engine engine, JobStore store, Upkeep upkeep) {
        return check("store", () -> engine.isStoreUp() && !store.isFull() && engine.isServed() && upkeep.isServed());
    }

    private static AsyncHealthCheck check(String name, BooleanSupplier up) {
        return () -> Uni.createFrom()
                .item(HealthCheckResponse.named(name).status(up.getAsBoolean()).build());
    }
}
