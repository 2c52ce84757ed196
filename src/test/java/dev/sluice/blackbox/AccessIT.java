package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may use the service: with a token, those who know it; without one, programs on this machine but no web page. */
class AccessIT {

    private static final String TOKEN = "correct-horse-battery-staple";

    @AutoClose
    private static Service guarded;

    private final Client open = Shared.service(Store.MEMORY);

    @BeforeAll
    static void start() {
        guarded = Service.on(Store.MEMORY).env("SLUICE_TOKEN", TOKEN).start();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/v1/jobs",
                "/v1/queues/default",
                "/v1/unknown",
                "/",
                "/q/openapi",
                "/q/health/../../v1/jobs",
                "//v1/jobs",
                "/%761/jobs"
            })
    void tokenIsNeeded(String path) {
        Reply reply = guarded.anonymous().get(path);

        reply.problem(401);
        assertThat(reply.header("WWW-Authenticate")).isNotBlank();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Bearer wrong",
                "Bearer " + TOKEN + "x",
                "Bearer correct",
                "Bearer",
                TOKEN,
                "Basic !!!",
                "Basic eA=="
            })
    void wrongTokenChangesNothing(String authorization) {
        guarded.withHeader("Authorization", authorization)
                .put("/v1/queues/intruder", "{}")
                .problem(401);

        guarded.get("/v1/queues/intruder").problem(404);
    }

    @Test
    void tokenIsABearerTokenOrBasicsPassword() {
        String basic = Base64.getEncoder().encodeToString(("anyone:" + TOKEN).getBytes(UTF_8));

        for (String authorization : List.of("Bearer " + TOKEN, "bearer " + TOKEN, "Basic " + basic)) {
            guarded.withHeader("Authorization", authorization).get("/v1/jobs").expect(200);
        }
        assertThat(guarded.log()).doesNotContain(TOKEN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/q/health/live", "/q/health/ready", "/q/health/started", "/q/metrics"})
    void probesAndMetricsNeedNoToken(String path) {
        guarded.anonymous().get(path).expect(200);
    }

    @Test
    void withATokenTheServiceMayGoByAnyName() {
        given().header("Host", "sluice.example")
                .header("Authorization", "Bearer " + TOKEN)
                .get(guarded.url("/v1/jobs"))
                .then()
                .statusCode(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rebound.example", "localhost.example:8080", "127.0.0.1.example"})
    void withoutATokenAForeignHostIsRefused(String host) {
        given().header("Host", host)
                .get(open.url("/v1/jobs"))
                .then()
                .statusCode(403)
                .contentType("application/problem+json")
                .body("detail", containsString("sluice.token"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "localhost:8080", "127.0.0.1:9000", "[::1]:8080"})
    void withoutATokenLoopbackNamesAreServed(String host) {
        given().header("Host", host).get(open.url("/v1/jobs")).then().statusCode(200);
    }

    @ParameterizedTest
    @CsvSource({
        "Origin, https://other.example",
        "Origin, http://127.0.0.1:1",
        "Origin, null",
        "Sec-Fetch-Site, cross-site",
        "Sec-Fetch-Site, same-site"
    })
    void pageOfAnotherSiteChangesNothingEvenWithTheBrowsersSavedToken(String header, String value) {
        for (Client service : List.of(open, guarded)) {
            String path = "/v1/queues/" + service.newQueue(Map.of());

            service.withHeader(header, value).post(path + "/pause").problem(403);

            assertThat(service.get(path).json().required("paused").asBoolean()).isFalse();
        }
    }

    @Test
    void pageOfTheServiceItselfMayAct() {
        open.withHeader("Origin", open.url(""))
                .withHeader("Sec-Fetch-Site", "same-origin")
                .post("/v1/queues/" + open.newQueue(Map.of()) + "/pause")
                .expect(200);
    }

    @Test
    void credentialsReachTheTargetButNoReadAndNoLog() {
        String secret =
                "whsec_" + Base64.getEncoder().encodeToString("thirty-two bytes of signing key!".getBytes(UTF_8));
        try (var target = new Target()) {
            String url = target.on(
                            "/hook",
                            call -> call.response()
                                    .setStatusCode(500)
                                    .putHeader("Set-Cookie", "session=hush-cookie")
                                    .end())
                    .replace("//", "//user:hush-password@");
            Map<String, String> headers = Map.of("X-Api-Key", "hush-header", "Accept", "text/csv");
            ObjectNode job = retrying(2, Json.job("http", Map.of("url", url, "secret", secret, "headers", headers)))
                    .put("callback", target.url("/done").replace("//", "//user:hush-callback@"));

            Reply accepted = guarded.post("/v1/jobs", job).expect(202);
            JsonNode read = guarded.awaitState(accepted.id(), "failed");
            Call callback = target.awaitCalls("/done", 1).get(0);

            assertThat(target.calls("/hook"))
                    .extracting(call -> call.header("X-Api-Key"))
                    .containsOnly("hush-header");
            assertThat(read.at("/input/headers/Accept").asText()).isEqualTo("text/csv");
            assertThat(List.of(
                            accepted.body(),
                            read.toString(),
                            callback.text(),
                            guarded.awaitFinal(callback.jobId()).toString(),
                            guarded.get("/v1/jobs").body(),
                            guarded.log()))
                    .allSatisfy(shown -> assertThat(shown).doesNotContain("hush", secret));
            assertThat(guarded.post("/v1/jobs", Json.job("http", read.path("input")))
                            .problem(400))
                    .contains("mask");
        }
    }
}
