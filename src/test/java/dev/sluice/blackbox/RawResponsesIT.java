package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.RawTarget;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Responses that no HTTP library would write. In them {@code |} is CRLF, {@code $} the request's path, and {@code .} at the end a hang-up. */
class RawResponsesIT {
    private static final String OK = "HTTP/1.1 200 OK|Content-Length: 2||$";

    final Client service = Shared.service(Store.MEMORY);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 102 Processing||" + OK,
                "HTTP/1.1 100 Continue||HTTP/1.1 103 Early Hints|Link: </a>||HTTP/1.1 199 X|Content-Length: 9||" + OK,
                "HTTP/1.1 200 OK|Content-Length: 2|Content-Length: 2||$",
                "HTTP/1.1 200 OK|Content-Length: 2, 2||$",
                "HTTP/1.1 200\nContent-Length: 2\n\n$",
                "HTTP/1.1 200 OK|Odd Name (é): \u0001|Folded: a|\tb|Content-Length : 2||$",
                "HTTP/1.1 200 OK|Transfer-Encoding: chunked||2;=\"|$|0|Trailer: x||",
                "HTTP/1.1 200 OK\nTransfer-Encoding: Chunked\n\n02 \n$\n0\n\n",
                "HTTP/1.0 200 OK|Connection: Keep-Alive|Content-Length: 2||$",
                "HTTP/1.1 200 OK|Keep-Alive: max=100, timeout=60|Content-Length: 2||$"
            })
    void eachJobGetsItsOwnAnswerOverOneConnection(String response) {
        try (RawTarget target = answering(response)) {
            deliverTwo(target, "/1", "/2");

            assertThat(target.connections()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                OK + "HTTP/1.1 200 OK|Content-Length: 5||stale",
                OK + "|",
                "HTTP/1.1 200 OK|Content-Length: 9|Content-Length: 2||$",
                "HTTP/1.1 200 OK|Content-Length: 9|Transfer-Encoding: chunked||2|$|0||",
                "HTTP/1.0 200 OK|Transfer-Encoding: chunked||2|$|0||",
                "HTTP/2 200|Content-Length: 2||$",
                "HTTP/1.1 200 OK|Connection: TE, Close|Content-Length: 2||$",
                "HTTP/1.1 200 OK|Keep-Alive: timeout=1|Content-Length: 2||$",
                "HTTP/1.1 200 OK|Keep-Alive: timeout=0|Content-Length: 2||$",
                "HTTP/1.1 200 OK||$.",
                "HTTP/1.1 200 OK|Transfer-Encoding: chunked||2|$|0|."
            })
    void aConnectionInDoubtDeliversOnceAndIsClosed(String response) {
        try (RawTarget target = answering(response)) {
            deliverTwo(target, "/1", "/2");

            assertThat(target.connections()).isEqualTo(2);
            eventually().until(() -> target.openConnections() == 0);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"HTTP/1.1 204 No Content|Content-Length: 2||", "HTTP/1.1 204 No Content||$", "HTTP/1.1 200 OK|."
            })
    void aResponseWithoutABodyLeavesNothingForTheNext(String response) {
        try (RawTarget target = answering(response)) {
            deliverTwo(target, "", "");

            assertThat(target.connections()).isEqualTo(2);
        }
    }

    @Test
    void aResponseThatComesLateAndUnaskedClosesItsConnection() {
        try (RawTarget target = answering("HTTP/1.1 200 OK|Keep-Alive: timeout=3600|Content-Length: 2||$")) {
            service.awaitState(service.submit(httpJob(target.url("/1"))), "succeeded");
            target.requests().get(0).reply("HTTP/1.1 200 OK\r\nContent-");

            eventually().until(() -> target.openConnections() == 0);
        }
    }

    @Test
    void aConnectionIsGivenUpWellBeforeItsServersTimeOut() {
        try (RawTarget target = answering("HTTP/1.1 200 OK|Keep-Alive: timeout=3|Content-Length: 2||$")) {
            JsonNode first = service.run(httpJob(target.url("/1")));
            service.letPass(Duration.ofMillis(2700));
            service.run(httpJob(target.url("/2")));

            assertThat(first.at("/result/headers/keep-alive").asText()).isEqualTo("timeout=3");
            assertThat(target.connections()).isEqualTo(2);
        }
    }

    @Test
    void headersAsLargeAsCurlTakesAreADelivery() {
        String large = ("X-Large: " + "a".repeat(90_000) + "|").repeat(3);
        try (RawTarget target = answering("HTTP/1.1 200 OK|" + large + "Content-Length: 2||$")) {
            deliverTwo(target, "/1", "/2");
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            SSH-2.0-OpenSSH_9.2|,                                        1, no HTTP status line
            ok,                                                          1, no HTTP status line
            HTTP/1.1 OK||,                                               1, no HTTP status line
            HTTP/1.1 101 Switching Protocols|Upgrade: h2c||,             1, another protocol
            HTTP/1.1 200 OK|Content-Length: many||,                      1, Content-Length
            HTTP/1.1 200 OK|Content-Length: -1||,                        1, Content-Length
            HTTP/1.1 200 OK|no colon|Content-Length: 0||,                1, no colon
            HTTP/1.1 200 OK|Transfer-Encoding: chunked||not chunked|,    1, no size
            HTTP/1.1 200 OK|Transfer-Encoding: chunked||1|ok|0||,        1, longer than it says
            HTTP/1.1 503 Busy|Content-Length: many||,                    2, Content-Length
            """)
    void anUnreadableResponseFailsWithItsCauseAndIsRepeatedOnlyIfItAsks(String response, int calls, String cause) {
        try (RawTarget target = answering(response)) {
            JsonNode job = service.awaitState(service.submit(retrying(2, httpJob(target.url("/")))), "failed");

            assertThat(job.get("error").asText()).contains("cannot be read", cause);
            assertThat(target.requests()).hasSize(calls);
            eventually().until(() -> target.openConnections() == 0);
        }
    }

    @Test
    void urlsAndRedirectsAreSentAsABrowserWould() {
        try (RawTarget target = answering("HTTP/1.1 302 Found|Location: /café?a b|Content-Length: 0||")) {
            service.run(job("fetch", Map.of("urls", List.of(" " + target.url("/a/../my file?f=a|b&g={50%}#top\n")))));

            assertThat(target.requests())
                    .extracting(RawTarget.Request::target)
                    .startsWith("/my%20file?f=a|b&g={50%}", "/caf%E9?a%20b");
        }
    }

    private void deliverTwo(RawTarget target, String firstBody, String secondBody) {
        JsonNode first = service.awaitState(service.submit(httpJob(target.url("/1"))), "succeeded");
        JsonNode second = service.awaitState(service.submit(httpJob(target.url("/2"))), "succeeded");

        assertThat(first.at("/result/body").asText()).isEqualTo(firstBody);
        assertThat(second.at("/result/body").asText()).isEqualTo(secondBody);
        assertThat(target.requests()).hasSize(2);
    }

    private static RawTarget answering(String response) {
        return new RawTarget(request -> {
            request.reply(response.replaceFirst("\\.$", "").replace("|", "\r\n").replace("$", request.target()));
            if (response.endsWith(".")) {
                request.socket().close();
            }
        });
    }
}
