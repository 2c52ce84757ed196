package dev.sluice.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.sdk.trace.IdGenerator;
import jakarta.inject.Singleton;
import java.util.UUID;

/** Random ids, but for a span whose ids were given out before it is made. */
@Singleton
class SpanIds implements IdGenerator {
    private final ThreadLocal<SpanContext> promised = new ThreadLocal<>();

    /** 32 hexadecimal digits that follow from the name, and are the same on every replica. */
    static String of(String name) {
        UUID hash = UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
        // Samplers read the last digits, and a UUID's second half begins with fixed bits.
        return TraceId.fromLongs(hash.getLeastSignificantBits(), hash.getMostSignificantBits());
    }

    Span start(SpanBuilder span, SpanContext ids) {
        promised.set(ids);
        try {
            return span.startSpan();
        } finally {
            promised.remove();
        }
    }

    @Override
    public String generateSpanId() {
        SpanContext ids = promised.get();
        return ids == null ? IdGenerator.random().generateSpanId() : ids.getSpanId();
    }

    @Override
    public String generateTraceId() {
        SpanContext ids = promised.get();
        return ids == null ? IdGenerator.random().generateTraceId() : ids.getTraceId();
    }
}
