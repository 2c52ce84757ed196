package dev.sluice.trace;

import dev.sluice.service.Tracing;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.metrics.MeterProvider;
import io.opentelemetry.exporter.internal.grpc.GrpcExporter;
import io.opentelemetry.exporter.internal.http.HttpExporter;
import io.opentelemetry.exporter.otlp.internal.OtlpUserAgent;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdkBuilder;
import io.opentelemetry.sdk.common.InternalTelemetryVersion;
import io.opentelemetry.sdk.internal.ComponentId;
import io.opentelemetry.sdk.internal.StandardComponentId.ExporterType;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import io.quarkus.opentelemetry.runtime.AutoConfiguredOpenTelemetrySdkBuilderCustomizer;
import io.quarkus.opentelemetry.runtime.exporter.otlp.sender.VertxGrpcSender;
import io.quarkus.opentelemetry.runtime.exporter.otlp.sender.VertxHttpSender;
import io.quarkus.opentelemetry.runtime.exporter.otlp.tracing.VertxGrpcSpanExporter;
import io.quarkus.opentelemetry.runtime.exporter.otlp.tracing.VertxHttpSpanExporter;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import jakarta.annotation.Priority;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * Sends spans where and how the {@link Variables} say. Quarkus's own exporter would add a path to every endpoint, and
 * decode no header. The low priority gives this the last word on the resource.
 */
@Singleton
@Priority(-1)
class Collector implements AutoConfiguredOpenTelemetrySdkBuilderCustomizer {
    private static final String ENDPOINT_FORM = "a URL such as http://localhost:4318";

    private final Variables variables;

    Collector(Config config) {
        variables = new Variables(config);
    }

    @Produces
    @Singleton
    static Tracing tracing(
            @ConfigProperty(name = "quarkus.otel.sdk.disabled") boolean off, OpenTelemetry telemetry, SpanIds ids) {
        return off ? Tracing.OFF : new Traces(telemetry, ids);
    }

    /** The SDK reads the variables too, and would stop the start at one that names a part which Sluice lacks. */
    @Override
    public void customize(AutoConfiguredOpenTelemetrySdkBuilder sdk) {
        String sampler = variables
                .choice(
                        "otel.traces.sampler",
                        "always_on",
                        "always_off",
                        "traceidratio",
                        "parentbased_always_on",
                        "parentbased_always_off",
                        "parentbased_traceidratio")
                .orElse("parentbased_traceidratio");
        sdk.addPropertiesCustomizer(given -> Map.of("otel.traces.exporter", "cdi", "otel.traces.sampler", sampler));
        sdk.addResourceCustomizer((usual, given) -> usual.merge(resource()));
    }

    @Produces
    @Singleton
    @SuppressWarnings("unchecked") // Quarkus's sender for gRPC implements a raw type.
    SpanExporter exporter(Vertx vertx) {
        String name = variables.ofExporter("endpoint");
        String given = variables.text(name).orElse("");
        boolean grpc = variables
                .choice(variables.ofExporter("protocol"), "grpc", "http/protobuf")
                .map("grpc"::equals)
                .orElse(given.matches(".*:4317/?"));
        URI endpoint = endpoint(name, given.isEmpty() ? "http://localhost:" + (grpc ? 4317 : 4318) : given, grpc);
        URI origin = endpoint.resolve("/");
        boolean gzip = variables
                .choice(variables.ofExporter("compression"), "gzip", "none")
                .orElse("")
                .equals("gzip");
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        OtlpUserAgent.addUserAgentHeader(headers::put);
        headers.putAll(variables.pairs(variables.ofExporter("headers")));
        Consumer<HttpClientOptions> tls = options -> secure(options, endpoint);
        if (grpc) {
            return new VertxGrpcSpanExporter(new GrpcExporter<>(
                    new VertxGrpcSender(
                            origin, VertxGrpcSender.GRPC_TRACE_SERVICE_NAME, gzip, timeout(), headers, tls, vertx),
                    InternalTelemetryVersion.LATEST,
                    ComponentId.generateLazy(ExporterType.OTLP_GRPC_SPAN_EXPORTER),
                    MeterProvider::noop,
                    origin.toString()));
        }
        String path = target(endpoint, name.contains(".traces."));
        return new VertxHttpSpanExporter(new HttpExporter<>(
                ComponentId.generateLazy(ExporterType.OTLP_HTTP_SPAN_EXPORTER),
                new VertxHttpSender(origin, path, gzip, timeout(), headers, "application/x-protobuf", tls, vertx),
                MeterProvider::noop,
                InternalTelemetryVersion.LATEST,
                origin.toString()));
    }

    private Resource resource() {
        AttributesBuilder attributes = Attributes.builder();
        variables.pairs("otel.resource.attributes").forEach(attributes::put);
        variables.text("otel.service.name").ifPresent(name -> attributes.put("service.name", name));
        return Resource.create(attributes.build());
    }

    /** For gRPC, the scheme may be left out. */
    private URI endpoint(String name, String given, boolean grpc) {
        boolean insecure = Boolean.parseBoolean(
                variables.text(variables.ofExporter("insecure")).orElse(""));
        try {
            URI endpoint =
                    new URI(grpc && !given.contains("://") ? (insecure ? "http://" : "https://") + given : given);
            if (endpoint.getHost() == null
                    || !String.valueOf(endpoint.getScheme()).matches("(?i)https?")) {
                throw Variables.mistake(name, ENDPOINT_FORM);
            }
            return endpoint;
        } catch (URISyntaxException malformed) {
            throw Variables.mistake(name, ENDPOINT_FORM);
        }
    }

    private static String target(URI endpoint, boolean forTracesAlone) {
        String path = endpoint.getRawPath().isEmpty() ? "/" : endpoint.getRawPath();
        return (forTracesAlone ? path : path.replaceFirst("/$", "") + VertxHttpSender.TRACES_PATH)
                + (endpoint.getRawQuery() == null ? "" : "?" + endpoint.getRawQuery());
    }

    /** The senders count in whole seconds. */
    private Duration timeout() {
        String name = variables.ofExporter("timeout");
        String millis = variables.text(name).orElse("10000");
        if (!millis.matches("\\d{1,10}")) {
            throw Variables.mistake(name, "a number of milliseconds");
        }
        return millis.matches("0+") ? Duration.ofDays(1) : Duration.ofSeconds((Long.parseLong(millis) + 999) / 1000);
    }

    private void secure(HttpClientOptions options, URI endpoint) {
        if (endpoint.getScheme().equalsIgnoreCase("https")) {
            options.setSsl(true).setUseAlpn(true);
            variables
                    .text(variables.ofExporter("certificate"))
                    .ifPresent(file -> options.setTrustOptions(new PemTrustOptions().addCertPath(file)));
            variables
                    .text(variables.ofExporter("client.key"))
                    .ifPresent(key -> variables
                            .text(variables.ofExporter("client.certificate"))
                            .ifPresent(file -> options.setKeyCertOptions(
                                    new PemKeyCertOptions().addKeyPath(key).addCertPath(file))));
        }
    }
}
