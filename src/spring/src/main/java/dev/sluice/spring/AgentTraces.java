package dev.sluice.spring;

import dev.sluice.client.spi.Traces;
import dev.sluice.embedded.OpenTelemetryTraces;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.function.SingletonSupplier;

/** For an application that has OpenTelemetry without Micrometer: as a bean of its own starter, or from its Java agent. */
final class AgentTraces {
    private AgentTraces() {}

    static Traces of(BeanFactory beans) {
        return new OpenTelemetryTraces(SingletonSupplier.of(
                () -> beans.getBeanProvider(OpenTelemetry.class).getIfUnique(GlobalOpenTelemetry::get))::obtain);
    }
}
