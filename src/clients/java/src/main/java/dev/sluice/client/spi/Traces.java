package dev.sluice.client.spi;

import dev.sluice.client.Job;
import dev.sluice.client.Middleware;
import java.util.HashMap;
import java.util.Map;

/** The application's tracer. As middleware, it runs each attempt in a span of its job's trace. */
public interface Traces extends Middleware {
    /** The headers that would carry the calling thread's trace. */
    Map<String, String> current();

    static Map<String, String> of(Job<?> job) {
        Map<String, String> headers = new HashMap<>();
        job.traceparent().ifPresent(value -> headers.put("traceparent", value));
        job.tracestate().ifPresent(value -> headers.put("tracestate", value));
        return headers;
    }
}
