package dev.sluice.trace;

import io.quarkus.vertx.VertxOptionsCustomizer;
import io.vertx.core.VertxOptions;
import io.vertx.core.metrics.MetricsOptions;
import jakarta.inject.Singleton;

/** Quarkus's OpenTelemetry extension turns on Vert.x's metrics, which cost each request something even with traces off. */
@Singleton
class NoVertxMetrics implements VertxOptionsCustomizer {
    @Override
    public void accept(VertxOptions options) {
        options.setMetricsOptions(new MetricsOptions());
    }
}
