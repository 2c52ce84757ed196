package dev.sluice.spring;

import dev.sluice.client.Job;
import dev.sluice.client.spi.Traces;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.function.SingletonSupplier;

/** Carries Micrometer's trace from an enqueue to its handler, in the W3C's form whatever the application sends. */
final class MicrometerTraces implements Traces {
    private final SingletonSupplier<Tracer> tracer;

    MicrometerTraces(BeanFactory beans) {
        tracer = SingletonSupplier.of(() -> beans.getBeanProvider(Tracer.class).getIfUnique(() -> Tracer.NOOP));
    }

    @Override
    public Map<String, String> current() {
        TraceContext trace = tracer.obtain().currentTraceContext().context();
        if (trace == null || trace.traceId().isEmpty()) {
            return Map.of();
        }
        String id = "0".repeat(32 - trace.traceId().length()) + trace.traceId();
        return Map.of(
                "traceparent",
                "00-" + id + "-" + trace.spanId() + (Boolean.TRUE.equals(trace.sampled()) ? "-01" : "-00"));
    }

    @Override
    public @Nullable Object run(Job<?> job, Callable<@Nullable Object> next) throws Exception {
        Span.Builder builder = tracer.obtain()
                .spanBuilder()
                .name("process " + job.type())
                .kind(Span.Kind.CONSUMER)
                .tag("messaging.message.id", job.id());
        Span span = job.traceparent()
                .map(header -> builder.setParent(parent(header)))
                .orElse(builder)
                .start();
        try (Tracer.SpanInScope unused = tracer.obtain().withSpan(span)) {
            return next.call();
        } catch (Exception failure) {
            span.error(failure);
            throw failure;
        } finally {
            span.end();
        }
    }

    /** Sluice has checked its form. */
    private TraceContext parent(String traceparent) {
        String[] parts = traceparent.split("-", -1);
        return tracer.obtain()
                .traceContextBuilder()
                .traceId(parts[1])
                .spanId(parts[2])
                .sampled(Integer.parseInt(parts[3], 16) % 2 == 1)
                .build();
    }
}
