package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FetchJobIT {
    @AutoClose
    static Service service;

    @AutoClose
    final Target target = new Target();

    @BeforeAll
    static void start() {
        service = Service.on(Store.MEMORY).heap("128m").start();
    }

    @Test
    void pagesComeInInputOrderAndOneFailureStopsNoOther() {
        String slow = target.on("/slow", call -> call.replyAfter(Duration.ofMillis(200), 200));
        String missing = target.on("/missing", call -> call.reply(404, "gone"));
        List<String> urls = List.of(slow, missing, target.url("/fast"));
        JsonNode result = fetch(Map.of("urls", urls));

        assertThat(result.get("pages").findValuesAsText("url")).isEqualTo(urls);
        assertThat(result.get("pages").findValuesAsText("status")).containsExactly("200", "404", "200");
        assertThat(result.at("/pages/1/error").asText()).contains("404");
        assertThat(result.get("ok").asInt()).isEqualTo(2);
        assertThat(result.get("failed").asInt()).isEqualTo(1);
        assertThat(result.at("/pages/0/millis").asLong())
                .isBetween(150L, result.get("millis").asLong());
        assertThat(target.calls()).hasSize(3).extracting(Call::method).containsOnly("GET");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void parallelismIsReachedAndNeverPassed(int parallelism) {
        Gate gate = target.hold("/held");
        var urls = new ArrayList<>(Collections.nCopies(10, target.url("/held")));
        urls.add(0, target.url("/first"));
        String id = service.submit(job("fetch", Map.of("urls", urls, "parallelism", parallelism)));
        target.awaitCalls("/held", parallelism);
        eventually().until(() -> service.job(id).at("/progress/done").asInt() == 1);
        assertThat(service.job(id).at("/progress/total").asInt()).isEqualTo(11);
        gate.open();

        assertThat(service.awaitState(id, "succeeded").at("/result/ok").asInt()).isEqualTo(11);
        assertThat(target.peakConcurrency()).isEqualTo(parallelism);
    }

    @Test
    void failFastFailsTheAttemptAndAbortsTheRest() {
        target.hold("/held");
        String missing = target.on("/missing", call -> {});
        List<String> urls = List.of(target.url("/held"), missing, target.url("/never"));
        String id = service.submit(job("fetch", Map.of("urls", urls, "parallelism", 2, "failFast", true)));
        target.awaitCalls("/held", 1);
        target.awaitCalls("/missing", 1).get(0).reply(404);

        assertThat(service.awaitState(id, "failed").get("error").asText()).contains(missing, "404");
        eventually().until(() -> target.openConnections() == 0);
        assertThat(target.calls()).hasSize(2);
    }

    @Test
    void aPageThatHangsFailsAloneAtItsTimeOut() {
        target.hold("/held");

        JsonNode result = fetch(Map.of("urls", List.of(target.url("/held"), target.url("/")), "pageTimeout", "2s"));

        assertThat(result.at("/pages/0/error").asText()).isEqualTo("timed out after 2s");
        assertThat(result.at("/pages/1/body").asText()).isEqualTo("ok");
        eventually().until(() -> target.inFlight() == 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"failed", "cancelled"})
    void aFetchThatTimesOutOrIsCancelledKeepsThePagesThatCame(String end) {
        target.hold("/held");
        List<String> urls = List.of(target.url("/"), target.url("/held"), target.url("/never"));
        String id = service.submit(retrying(1, job("fetch", Map.of("urls", urls, "parallelism", 1)))
                .put("timeout", end.equals("failed") ? "2s" : "1h"));
        target.awaitCalls("/held", 1);
        if (end.equals("cancelled")) {
            service.post("/v1/jobs/" + id + "/cancel").expect(200);
        }

        service.awaitState(id, end);
        JsonNode result = eventually().until(() -> service.job(id).path("result"), JsonNode::isObject);

        assertThat(result.get("ok").asInt()).isEqualTo(1);
        assertThat(result.at("/pages/0/body").asText()).isEqualTo("ok");
        assertThat(result.at("/pages/1/error").asText()).contains("before the page had come");
        assertThat(result.at("/pages/2/error").asText()).contains("before this URL's turn");
    }

    @Test
    void fiveRedirectsAreFollowedAndASixthIsNot() {
        int[] statuses = {301, 302, 303, 307, 308, 302};
        for (int i = 0; i < statuses.length; i++) {
            redirect("/" + i, statuses[i], Integer.toString(i + 1));
        }
        JsonNode pages = fetch(Map.of("urls", List.of(target.url("/1"), target.url("/0"))))
                .get("pages");

        assertThat(pages.at("/0/body").asText()).isEqualTo("ok");
        assertThat(pages.at("/0/url").asText()).isEqualTo(target.url("/1"));
        assertThat(pages.at("/1/error").asText()).isEqualTo("more than 5 redirects");
    }

    @Test
    void aRedirectToAnotherSchemeIsThePagesError() {
        JsonNode result = fetch(Map.of("urls", List.of(redirect("/", 302, "mailto:ann@example.com"))));

        assertThat(result.at("/pages/0/error").asText()).contains("Location", "http://");
    }

    @Test
    void credentialsStayWithTheirOrigin() {
        try (Target other = new Target()) {
            redirect("/same", 302, other.url("/away"));
            String url = redirect("/", 302, target.url("/same")).replace("//", "//ann:pw@");
            fetch(Map.of("urls", List.of(url), "headers", Map.of("X-Api-Key", "k", "User-Agent", "shop/2")));

            Call same = target.calls("/same").get(0);
            assertThat(same.header("Authorization")).isEqualTo("Basic YW5uOnB3");
            assertThat(same.header("X-Api-Key")).isEqualTo("k");
            Call away = other.calls("/away").get(0);
            assertThat(away.header("Authorization")).isNull();
            assertThat(away.header("X-Api-Key")).isNull();
            assertThat(away.header("User-Agent")).isEqualTo("shop/2");
        }
    }

    @Test
    void aThousandLargePagesShareTheResultOverFewConnections() {
        String body = "\"".repeat(200_000);
        String url = target.on("/", call -> call.reply(200, body));
        JsonNode result = fetch(Map.of("urls", Collections.nCopies(1000, url), "keep", 1_000_000));

        assertThat(result.get("ok").asInt()).isEqualTo(1000);
        assertThat(result.get("pages").findValuesAsText("truncated")).containsOnly("true");
        assertThat(result.at("/pages/999/body").asText().length()).isGreaterThan(1500);
        assertThat(target.calls().stream()
                        .map(call -> call.request().connection())
                        .distinct()
                        .count())
                .isLessThan(100);
    }

    @Test
    void moreThanAThousandUrlsAreTooLarge() {
        ObjectNode job = job("fetch", Map.of("urls", Collections.nCopies(1001, target.url("/"))));

        assertThat(service.post("/v1/jobs", job).problem(413)).contains("input.urls", "1000");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    {}                                      | input.urls
                    {"urls":[]}                             | input.urls
                    {"urls":["@",null]}                     | input.urls[1]
                    {"urls":["@","nonsense"]}               | input.urls[1]
                    {"urls":["@"],"parallelism":0}          | input.parallelism
                    {"urls":["@"],"pageTimeout":"soon"}     | input.pageTimeout
            {"urls":["@"],"keep":-1}                | input.keep
                    {"urls":["@"],"headers":{"Host":"x"}}   | input.headers.Host
                    """)
    void aMistakeIsRefusedAtSubmitByItsField(String input, String field) {
        assertThat(service.post("/v1/jobs", job("fetch", input.replace("@", target.url("/"))))
                        .problem(400))
                .contains(field);
    }

    private static JsonNode fetch(Map<String, ?> input) {
        return service.awaitState(service.submit(job("fetch", input)), "succeeded")
                .get("result");
    }

    private String redirect(String path, int status, String location) {
        return target.on(
                path,
                call -> call.response()
                        .setStatusCode(status)
                        .putHeader("Location", location)
                        .end("moved"));
    }
}
