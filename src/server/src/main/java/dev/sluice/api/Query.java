package dev.sluice.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Refusal;
import dev.sluice.job.Times;
import dev.sluice.job.json.Json;
import dev.sluice.service.request.Paging;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A request's query, in which {@code ;} is a character like any other. A route declares its names with {@code @Parameter}. */
final class Query {
    private static final int MAX_PARAMETERS = 1024;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private final Map<String, List<String>> parameters;

    private Query(Map<String, List<String>> parameters) {
        this.parameters = parameters;
    }

    static Query of(HttpServerRequest request) {
        return new Query(request.query() == null ? Map.of() : decode(request.query()));
    }

    void allowOnly(List<String> known) {
        for (String name : parameters.keySet()) {
            if (!known.contains(name)) {
                throw Refusal.invalid("unknown query parameter \"" + name + "\"; "
                        + (known.isEmpty()
                                ? "this route takes none"
                                : "the known ones are " + String.join(", ", known)));
            }
        }
    }

    /** Null if it is absent or empty. */
    @Nullable
    String text(String name) {
        List<String> values = parameters.getOrDefault(name, List.of());
        if (values.size() > 1) {
            throw Refusal.invalid("the query has " + name + " more than once");
        }
        return values.isEmpty() || values.get(0).isEmpty() ? null : values.get(0);
    }

    /** The values of a name that may be repeated, but for the empty ones. */
    List<String> all(String name) {
        return parameters.getOrDefault(name, List.of()).stream()
                .filter(value -> !value.isEmpty())
                .toList();
    }

    /** Items between commas; the name may also be repeated. */
    @Nullable
    List<String> list(String name) {
        List<String> items = all(name).stream()
                .flatMap(value -> Arrays.stream(value.split(",", -1)))
                .toList();
        return items.isEmpty() ? null : items;
    }

    @Nullable
    Integer number(String name) {
        String text = text(name);
        if (text != null && !text.matches("-?\\d{1,9}")) {
            throw Refusal.invalid(name + " must be a whole number of at most 9 digits");
        }
        return text == null ? null : Integer.valueOf(text);
    }

    Duration waitTime() {
        String text = text("wait");
        return text == null ? Duration.ZERO : Times.duration("wait", text, Duration.ZERO, LONGEST_WAIT);
    }

    Paging paging() {
        return paging(Paging.DEFAULT_LIMIT);
    }

    Paging paging(int usualLimit) {
        return Paging.of(text("cursor"), Objects.requireNonNullElse(number("limit"), usualLimit));
    }

    /** All that it says but for {@code wait}, in an order of its own, so that two requests can be compared. */
    String withoutWait() {
        Map<String, List<String>> sorted = new TreeMap<>(parameters);
        sorted.remove("wait");
        return Json.write(sorted).toString();
    }

    private static Map<String, List<String>> decode(String query) {
        try {
            // The server gives one character for each byte, and curl sends letters such as é unescaped.
            String text = new String(query.getBytes(ISO_8859_1), UTF_8);
            return new QueryStringDecoder(text, UTF_8, false, MAX_PARAMETERS, true).parameters();
        } catch (IllegalArgumentException malformed) {
            throw Refusal.invalid("the query has a % that begins no escape; write a percent sign as %25");
        }
    }
}
