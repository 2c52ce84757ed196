package dev.sluice.trace;

import dev.sluice.job.Trace;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts between a {@link Trace} and OpenTelemetry's types. */
final class Headers implements TextMapGetter<Trace> {
    private static final Headers GETTER = new Headers();

    private Headers() {}

    static Context context(@Nullable Trace trace) {
        return trace == null
                ? Context.root()
                : W3CTraceContextPropagator.getInstance().extract(Context.root(), trace, GETTER);
    }

    /** The span's place in the trace. It keeps the state of its parent. */
    static Trace trace(SpanContext span, @Nullable Trace parent) {
        return new Trace(
                String.join(
                        "-",
                        "00",
                        span.getTraceId(),
                        span.getSpanId(),
                        span.getTraceFlags().asHex()),
                parent == null ? null : parent.tracestate());
    }

    @Override
    public Iterable<String> keys(Trace trace) {
        return List.of("traceparent", "tracestate");
    }

    @Override
    public @Nullable String get(@Nullable Trace trace, String name) {
        if (trace == null) {
            return null;
        }
        return name.equals("traceparent") ? trace.traceparent() : trace.tracestate();
    }
}
