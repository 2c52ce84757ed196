package dev.sluice.application;

import dev.sluice.client.ClientSluice;
import dev.sluice.consumer.QueueConsumer;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** For an application that has SmallRye Health. */
@Singleton
class HealthChecks {
    @Produces
    @Singleton
    @Liveness
    HealthCheck alive(ClientSluice sluice, QueueConsumer consumer) {
        return () -> HealthCheckResponse.named("sluice")
                .status(sluice.isAlive() && consumer.isHealthy())
                .build();
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck ready(ClientSluice sluice) {
        return () -> HealthCheckResponse.named("sluice-store")
                .status(sluice.isReady())
                .build();
    }
}
