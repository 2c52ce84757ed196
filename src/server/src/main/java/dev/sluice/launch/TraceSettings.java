package dev.sluice.launch;

import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.PropertiesConfigSource;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** Turns traces on if the standard {@code OTEL_*} variables ask for them: by an endpoint, or by the exporter's name. */
public final class TraceSettings implements ConfigSourceFactory {
    /** Above {@code application.properties} in the program, and below all that an operator sets. */
    private static final int ORDINAL = 255;

    /** Quarkus's defaults for these would hide them in the properties file. */
    private static final List<String> PASSED_ON = List.of("otel.traces.sampler.arg", "otel.bsp.max.queue.size");

    /** Traces on or off, the SDK would stop the start at a variable that names an exporter or a propagator that it lacks. */
    public static void overrideWhatSluiceLacks() {
        System.setProperty("otel.propagators", "tracecontext");
        System.setProperty("otel.metrics.exporter", "none");
        System.setProperty("otel.logs.exporter", "none");
    }

    @Override
    public Iterable<ConfigSource> getConfigSources(ConfigSourceContext context) {
        String exporters = value(context, "otel.traces.exporter").orElse("").toLowerCase(Locale.ROOT);
        boolean asked = exporters.contains("otlp")
                || value(context, "otel.exporter.otlp.endpoint").isPresent()
                || value(context, "otel.exporter.otlp.traces.endpoint").isPresent();
        if (!asked
                || exporters.strip().equals("none")
                || Boolean.parseBoolean(value(context, "otel.sdk.disabled").orElse(""))) {
            return List.of();
        }
        Map<String, String> settings = new HashMap<>();
        settings.put("quarkus.otel.sdk.disabled", "false");
        PASSED_ON.forEach(name -> value(context, name).ifPresent(value -> settings.put("quarkus." + name, value)));
        return List.of(new PropertiesConfigSource(settings, "OpenTelemetry's variables", ORDINAL));
    }

    private static Optional<String> value(ConfigSourceContext context, String name) {
        return Optional.ofNullable(context.getValue(name))
                .map(ConfigValue::getValue)
                .filter(value -> !value.isBlank());
    }
}
