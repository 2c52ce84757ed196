package dev.sluice.launch;

import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.PropertiesConfigSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** Gives Quarkus the standard {@code OTEL_*} variables, which it knows by other names. An endpoint turns traces on. */
public final class TraceSettings implements ConfigSourceFactory {
    /** Above {@code application.properties} in the program, and below all that an operator sets. */
    private static final int ORDINAL = 255;

    private static final List<String> PASSED_ON = List.of(
            "otel.exporter.otlp.endpoint",
            "otel.exporter.otlp.protocol",
            "otel.exporter.otlp.headers",
            "otel.exporter.otlp.compression",
            "otel.service.name",
            "otel.resource.attributes",
            "otel.traces.sampler.arg",
            "otel.bsp.max.queue.size",
            "otel.sdk.disabled");

    @Override
    public Iterable<ConfigSource> getConfigSources(ConfigSourceContext context) {
        Optional<String> endpoint = value(context, "otel.exporter.otlp.endpoint");
        if (endpoint.isEmpty()) {
            return List.of();
        }
        Map<String, String> settings = new HashMap<>();
        settings.put("quarkus.otel.sdk.disabled", "false");
        settings.put(
                "quarkus.otel.exporter.otlp.protocol", endpoint.get().matches(".*:4317/?") ? "grpc" : "http/protobuf");
        PASSED_ON.forEach(name -> value(context, name).ifPresent(value -> settings.put("quarkus." + name, value)));
        return List.of(new PropertiesConfigSource(settings, "OpenTelemetry's variables", ORDINAL));
    }

    private static Optional<String> value(ConfigSourceContext context, String name) {
        return Optional.ofNullable(context.getValue(name))
                .map(ConfigValue::getValue)
                .filter(value -> !value.isBlank());
    }
}
