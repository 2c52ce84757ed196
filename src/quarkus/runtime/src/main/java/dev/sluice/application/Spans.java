package dev.sluice.application;

import dev.sluice.client.spi.Traces;
import dev.sluice.embedded.OpenTelemetryTraces;
import io.opentelemetry.api.OpenTelemetry;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.Typed;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;

/** For an application that has OpenTelemetry. */
@Singleton
class Spans {
    @Produces
    @Singleton
    @Typed(Traces.class)
    Traces traces(Provider<OpenTelemetry> telemetry) {
        return new OpenTelemetryTraces(telemetry::get);
    }
}
