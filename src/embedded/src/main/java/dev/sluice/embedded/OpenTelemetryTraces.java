package dev.sluice.embedded;

import dev.sluice.client.Job;
import dev.sluice.client.spi.Traces;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries OpenTelemetry's trace from an enqueue to its handler, in the W3C's form whatever the application sends. */
public final class OpenTelemetryTraces implements Traces, TextMapGetter<Map<String, String>> {
    private final Supplier<OpenTelemetry> telemetry;

    /** It is first asked at the first attempt. */
    public OpenTelemetryTraces(Supplier<OpenTelemetry> telemetry) {
        this.telemetry = telemetry;
    }

    @Override
    public Map<String, String> current() {
        Map<String, String> headers = new HashMap<>();
        W3CTraceContextPropagator.getInstance()
                .inject(Context.current(), null, (none, name, value) -> headers.put(name, value));
        return headers;
    }

    @Override
    public @Nullable Object run(Job<?> job, Callable<@Nullable Object> next) throws Exception {
        Span span = telemetry
                .get()
                .getTracer("sluice")
                .spanBuilder("process " + job.type())
                .setParent(W3CTraceContextPropagator.getInstance().extract(Context.root(), Traces.of(job), this))
                .setSpanKind(SpanKind.CONSUMER)
                .setAttribute("messaging.message.id", job.id())
                .startSpan();
        try (Scope unused = span.makeCurrent()) {
            return next.call();
        } catch (Exception failure) {
            span.recordException(failure).setStatus(StatusCode.ERROR);
            throw failure;
        } finally {
            span.end();
        }
    }

    @Override
    public Iterable<String> keys(Map<String, String> headers) {
        return headers.keySet();
    }

    @Override
    public @Nullable String get(@Nullable Map<String, String> headers, String name) {
        return headers == null ? null : headers.get(name);
    }
}
