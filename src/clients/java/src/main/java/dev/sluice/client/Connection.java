package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.client.spi.Transport;
import dev.sluice.client.spi.Transport.Request;
import dev.sluice.client.spi.Transport.Response;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls to Sluice. */
record Connection(Transport transport, @Nullable String token) {

    static final Duration TIMEOUT = Duration.ofSeconds(30);

    private static final int MOST_BYTES = 16 * 1024 * 1024;

    /** The shape of an answer that lists a status for each claim of the call. */
    static Predicate<JsonNode> statuses(String list, int claims) {
        return answer -> answer.path(list).size() == claims
                && Json.stream(answer.path(list)).allMatch(item -> item.has("status"));
    }

    static boolean isPage(JsonNode answer) {
        return answer.path("items").isArray();
    }

    /** The items of all a list's pages, each of which the function reads by its path. */
    static Stream<JsonNode> pages(String path, Function<String, JsonNode> read) {
        Stream.Builder<JsonNode> items = Stream.builder();
        String cursor = "";
        while (true) {
            JsonNode page = read.apply(path + "?limit=" + Claims.MOST_ITEMS + cursor);
            page.path("items").forEach(items);
            if (!page.hasNonNull("next")) {
                return items.build();
            }
            cursor = "&cursor=" + escape(page.path("next").asText());
        }
    }

    static String escape(String segment) {
        return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
    }

    Request get(String path) {
        return request("GET", path, new byte[0]);
    }

    Request request(String method, String path, byte[] body) {
        // Sluice would cut such a call short, which looks like a lost answer.
        if (body.length > MOST_BYTES) {
            throw SluiceException.of(413, "a call may take 16 MiB, not " + body.length + " bytes");
        }
        Request request = new Request(method, path, body, Map.of(), TIMEOUT);
        return token == null || token.isBlank() ? request : request.header("Authorization", "Bearer " + token.strip());
    }

    /** Makes one try. An answer that has not the expected shape is somebody else's, such as a maintenance page. */
    JsonNode send(Request request, Predicate<JsonNode> expected) throws InterruptedException {
        try {
            return read(transport.exchange(request), expected);
        } catch (IOException e) {
            throw unanswered(e);
        }
    }

    /** Makes one try to open a stream of events. Empty if there is no event to come. */
    Optional<InputStream> follow(Request request) throws InterruptedException {
        try {
            Transport.Opened opened = transport.open(request);
            if (opened.events() == null && opened.response().status() != 204) {
                throw failure(opened.response(), Json.parse(opened.response().body()));
            }
            return Optional.ofNullable(opened.events());
        } catch (IOException e) {
            throw unanswered(e);
        }
    }

    /** Sends it again for as long as there is hope. */
    static <T> T resend(Monitors.Wait<T> call, Predicate<SluiceException> hopeful) throws InterruptedException {
        for (int failures = 0; ; failures++) {
            try {
                return call.get();
            } catch (SluiceException e) {
                if (!hopeful.test(e)) {
                    throw e;
                }
                Thread.sleep(e.backoff(failures).toMillis());
            }
        }
    }

    private JsonNode read(Response response, Predicate<JsonNode> expected) {
        JsonNode answer = Json.parse(response.body());
        if (response.status() < 300 && expected.test(answer)) {
            return answer;
        }
        throw failure(response, answer);
    }

    private SluiceException unanswered(IOException cause) {
        return SluiceException.unanswered("no answer from " + transport + ": " + cause, cause);
    }

    private SluiceException failure(Response response, JsonNode answer) {
        int status = response.status();
        if (status < 400 || !answer.path("server").asText().equals("sluice")) {
            return SluiceException.foreign(status, transport.toString());
        }
        return SluiceException.answered(status, answer.path("detail").asText(), response.retryAfter());
    }
}
