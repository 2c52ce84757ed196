package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import io.vertx.core.http.HttpServerOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names and the destination guard. Every name comes from a file, and every address is one that the test has bound. */
class GuardIT {
    @TempDir
    static Path folder;

    @AutoClose
    static Service service;

    @AutoClose
    final Target permitted = new Target();

    @AutoClose
    final Target denied = new Target(new HttpServerOptions().setHost("127.0.0.2"));

    @BeforeAll
    static void start() throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts"), """
                127.0.0.2 denied.test
                127.0.0.3 several.test
                127.0.0.1 several.test web_1 xn--fa-hia.test
                """);
        service = Service.on(Store.MEMORY)
                .with("jdk.net.hosts.file", hosts)
                .with("sluice.outbound.deny", "private")
                .with("sluice.outbound.allow", "127.0.0.1,127.0.0.3/32")
                .start();
    }

    @Test
    void aDeniedAddressIsRefusedAtSubmit() {
        String url = denied.url("/");
        for (ObjectNode job : List.of(
                httpJob(url),
                job("fetch", Map.of("urls", List.of(url))),
                httpJob(permitted.url("/")).put("callback", url))) {
            assertThat(service.post("/v1/jobs", job).problem(400)).contains("127.0.0.2", "sluice.outbound.deny");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void aNameOfADeniedAddressFailsAtOnceWithoutConnecting(String scheme) {
        JsonNode job =
                service.awaitState(service.submit(httpJob(scheme + "://denied.test:" + denied.port())), "failed");

        assertThat(job.get("attempts")).hasSize(1);
        assertThat(job.get("error").asText()).contains("127.0.0.2", "sluice.outbound.deny");
        assertThat(denied.calls()).isEmpty();
    }

    @Test
    void aRedirectToADeniedAddressIsNotFollowed() {
        String url = permitted.on(
                "/",
                call -> call.response()
                        .setStatusCode(302)
                        .putHeader("Location", denied.url("/"))
                        .end());
        JsonNode job = service.run(job("fetch", Map.of("urls", List.of(url))));

        assertThat(job.at("/result/pages/0/error").asText()).contains("sluice.outbound.deny");
        assertThat(denied.calls()).isEmpty();
    }

    @Test
    void aThousandPagesThatEachFailAtOnceAllGetTheirError() {
        List<String> urls = Collections.nCopies(1000, "http://denied.test:" + denied.port());
        JsonNode job = service.run(job("fetch", Map.of("urls", urls, "parallelism", 1)));

        assertThat(job.at("/result/failed").asInt()).isEqualTo(1000);
    }

    @Test
    void aNameWithAnUnderscoreIsCalledByThatName() {
        String server = "web_1:" + permitted.port();
        service.awaitState(service.submit(retrying(1, httpJob("HTTP://" + server))), "succeeded");

        assertThat(permitted.calls().get(0).header("Host")).isEqualTo(server);
    }

    @Test
    void anInternationalNameKeepsItsSharpS() {
        service.awaitState(service.submit(retrying(1, httpJob("http://Faß.test:" + permitted.port()))), "succeeded");

        assertThat(permitted.calls().get(0).header("Host")).isEqualTo("xn--fa-hia.test:" + permitted.port());
    }

    @Test
    void aNamesNextAddressIsTriedWhenTheFirstRefuses() throws IOException {
        try (Socket boundButNotListening = new Socket()) {
            boundButNotListening.bind(new InetSocketAddress("127.0.0.3", permitted.port()));
            service.awaitState(
                    service.submit(retrying(1, httpJob("http://several.test:" + permitted.port()))), "succeeded");
        }
        assertThat(permitted.calls()).hasSize(1);
    }

    @Test
    void anUnknownNameIsRetried() {
        JsonNode job = service.awaitState(service.submit(retrying(2, httpJob("http://unknown.test/"))), "failed");

        assertThat(job.get("attempts")).hasSize(2);
        assertThat(job.get("error").asText()).isEqualTo("no address was found for unknown.test");
    }

    @Test
    void aQueueThatAllowsAnAddressOpensItForItselfAlone() {
        String queue = service.newQueue(Map.of("outbound", Map.of("allow", List.of("127.0.0.2"))));
        String named = "http://denied.test:" + denied.port();

        service.awaitState(service.submit(httpJob(denied.url("/")).put("queue", queue)), "succeeded");
        service.awaitState(service.submit(httpJob(named).put("queue", queue)), "succeeded");
        service.awaitState(service.submit(httpJob(named)), "failed");

        assertThat(denied.calls()).hasSize(2);
    }

    @Test
    void aQueuesDenialHoldsForEveryKindOfCall() {
        String queue = service.newQueue(Map.of("outbound", Map.of("deny", List.of("private"))));
        String named = "http://web_1:" + permitted.port();
        Map<String, ?> urls = Map.of("urls", List.of(named));
        service.awaitState(service.submit(httpJob(named)), "succeeded");

        JsonNode http = service.run(httpJob(named).put("queue", queue).put("callback", named));
        JsonNode fetch = service.run(job("fetch", urls).put("queue", queue));
        JsonNode report = service.run(job("report", urls).put("queue", queue));
        service.awaitCount(queue, "failed", 3);

        assertThat(List.of(http.get("error"), fetch.at("/result/pages/0/error"), report.get("error")))
                .allSatisfy(error -> assertThat(error.asText()).contains("the queue's outbound.deny"));
        assertThat(permitted.calls()).hasSize(1);
    }

    @Test
    void anAddressThatAQueueDeniesIsRefusedAtSubmit() {
        String queue = service.newQueue(Map.of("outbound", Map.of("deny", List.of("127.0.0.1"))));
        String url = permitted.url("/");
        ObjectNode named = httpJob("http://unknown.test/").put("queue", queue);

        assertThat(List.of(
                        service.post("/v1/jobs", httpJob(url).put("queue", queue)),
                        service.post(
                                "/v1/jobs",
                                job("report", Map.of("urls", List.of(url))).put("queue", queue)),
                        service.post("/v1/jobs", named.deepCopy().put("callback", url)),
                        service.post("/v1/batches", Map.of("jobs", List.of(named), "callback", url))))
                .allSatisfy(reply -> assertThat(reply.problem(400)).contains("127.0.0.1", "the queue's outbound.deny"));
        assertThat(service.count(queue, "queued", "scheduled", "running", "failed"))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"[\"10.0.0.0/99\"]", "[\"example.com\"]", "[null]", "\"private\""})
    void aQueuesBadRangeIsRefused(String list) {
        assertThat(service.put("/v1/queues/guarded", "{\"outbound\": {\"deny\": " + list + "}}")
                        .problem(400))
                .contains("outbound.deny");
    }

    @Test
    void aBadRangeStopsTheStart() {
        Setup.Exit exit = Service.on(Store.MEMORY)
                .with("sluice.outbound.deny", "10.0.0.0/99")
                .runToExit();

        assertThat(exit.code()).isNotZero();
        assertThat(exit.log()).contains("sluice.outbound.deny", "10.0.0.0/99").doesNotContain("\tat ");
    }
}
