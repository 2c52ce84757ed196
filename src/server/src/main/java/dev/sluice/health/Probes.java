package dev.sluice.health;

import dev.sluice.consumer.QueueConsumer;
import dev.sluice.core.Core;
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
    AsyncHealthCheck consumer(QueueConsumer consumer, Core core) {
        return check("consumer", () -> consumer.isHealthy() && core.isHealthy());
    }

    @Produces
    @Singleton
    @Readiness
    AsyncHealthCheck accepting(Core core) {
        return check("accepting", () -> !core.engine.isDraining());
    }

    @Produces
    @Singleton
    @Readiness
    AsyncHealthCheck store(Core core) {
        return check("store", core::isServed);
    }

    private static AsyncHealthCheck check(String name, BooleanSupplier up) {
        return () -> Uni.createFrom()
                .item(HealthCheckResponse.named(name).status(up.getAsBoolean()).build());
    }
}
