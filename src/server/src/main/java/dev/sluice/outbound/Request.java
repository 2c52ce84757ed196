package dev.sluice.outbound;

import static io.vertx.core.http.HttpHeaders.AUTHORIZATION;
import static io.vertx.core.http.HttpHeaders.CONTENT_TYPE;
import static io.vertx.core.http.HttpHeaders.USER_AGENT;

import dev.sluice.job.JobContext;
import dev.sluice.job.QueueOptions;
import io.vertx.core.MultiMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is sent in one call. Its headers are open to additions until it is sent. */
public record Request(
        Method method,
        Destination destination,
        MultiMap headers,
        @Nullable Body body,
        QueueOptions.@Nullable Outbound queueRules) {

    /** A request's bytes, and the content type that they have unless a header names another. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    public record Body(byte[] bytes, String contentType) {}

    /** A job's request: the headers that its caller gave, and those that follow from its URL, body and trace. */
    public static Request of(
            Method method,
            Destination destination,
            @Nullable Map<String, String> given,
            @Nullable Body body,
            JobContext job) {
        MultiMap headers = MultiMap.caseInsensitiveMultiMap();
        if (given != null) {
            given.forEach((name, value) -> headers.add(name, value.strip()));
        }
        offer(headers, AUTHORIZATION, destination.authorization());
        offer(headers, CONTENT_TYPE, body == null ? null : body.contentType());
        offer(headers, USER_AGENT, "Sluice");
        // A tracestate belongs to its traceparent, so none is added to the caller's own.
        if (job.traceparent() != null && !headers.contains("traceparent")) {
            offer(headers, "traceparent", job.traceparent());
            offer(headers, "tracestate", job.tracestate());
        }
        return new Request(method, destination, headers, body, job.outbound());
    }

    /** This request, sent on by a redirect. Any header may be a credential, so few follow it to another origin. */
    Request redirectedTo(Destination next) {
        MultiMap kept = MultiMap.caseInsensitiveMultiMap();
        boolean sameOrigin = next.origin().equals(destination.origin());
        headers.forEach((name, value) -> {
            if (sameOrigin || RequestHeaders.isPublic(name)) {
                kept.add(name, value);
            }
        });
        offer(kept, AUTHORIZATION, next.authorization());
        return new Request(method, next, kept, body, queueRules);
    }

    private static void offer(MultiMap headers, CharSequence name, @Nullable String value) {
        if (value != null && !headers.contains(name)) {
            headers.add(name, value);
        }
    }
}
