package dev.sluice.client.spi;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries the calls of Sluice's API: over HTTP, or to an engine in this process. Its {@code toString} says where to. */
public interface Transport {
    /** Its path has the query too, and is escaped as in a URL. */
    @SuppressWarnings("ArrayRecordComponent") // Bytes that are passed on, and never compared.
    record Request(String method, String path, byte[] body, Map<String, String> headers, Duration timeout) {
        public Request header(String name, String value) {
            Map<String, String> more = new HashMap<>(headers);
            more.put(name, value);
            return new Request(method, path, body, more, timeout);
        }

        public Request timeout(Duration other) {
            return new Request(method, path, body, headers, other);
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // As a request's.
    record Response(int status, byte[] body, Duration retryAfter) {}

    /** It throws an {@link IOException} if there is no answer within the request's time-out. */
    Response exchange(Request request) throws IOException, InterruptedException;

    /** If the answer is a stream of server-sent events, {@code events} is its body. Else the response has that. */
    record Opened(Response response, @Nullable InputStream events) {}

    /** As {@link #exchange}, for an answer that may be a stream. A read of that fails after the request's time-out. */
    Opened open(Request request) throws IOException, InterruptedException;

    /** Makes anew whatever a full heap may have broken. */
    default void reset() {}
}
