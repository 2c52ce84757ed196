package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an {@code http} job sends, and what it makes of each answer. */
class HttpJobIT {
    @AutoClose
    static Service service;

    @AutoClose
    final Target target = new Target();

    @BeforeAll
    static void start() {
        service = Service.on(Store.MEMORY).start();
    }

    @Test
    void aCallSaysWhichDeliveryItIsAndItsResultIsAPage() {
        String trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        JsonNode job = service.withHeader("traceparent", trace).run(httpJob(target.url("/a%2Fb/é?q=%26+x&r[]=1")));

        Call call = target.calls().get(0);
        assertThat(call.method()).isEqualTo("POST");
        assertThat(call.request().uri()).isEqualTo("/a%2Fb/%C3%A9?q=%26+x&r[]=1");
        assertThat(call.jobId()).isEqualTo(job.get("id").asText());
        assertThat(call.attempt()).isEqualTo(1);
        assertThat(call.header("traceparent")).isEqualTo(trace);
        assertThat(call.header("User-Agent")).isEqualTo("Sluice");
        assertThat(call.request().headers().names())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .containsExactlyInAnyOrder(
                        "host", "content-length", "user-agent", "webhook-id", "sluice-attempt", "traceparent");
        assertThat(job.get("state").asText()).isEqualTo("succeeded");
        assertThat(job.get("key").asText()).isEqualTo("127.0.0.1:" + target.port());
        JsonNode page = job.get("result");
        assertThat(page.get("status").asInt()).isEqualTo(200);
        assertThat(page.get("body").asText()).isEqualTo("ok");
        assertThat(page.get("bytes").asInt()).isEqualTo(2);
        assertThat(page.get("truncated").asBoolean()).isFalse();
        assertThat(page.get("sha256").asText())
                .isEqualTo("2689367b205c16ce32ed4200942b8b8b1e262dfc70d9bc9fbc77c49699a4f1df");
    }

    @Test
    void tracestateTravelsOnlyWithItsOwnTraceparent() {
        String trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        var traced = service.withHeader("traceparent", trace).withHeader("tracestate", "shop=7,b=c");

        traced.run(httpJob(target.url("/")).put("callback", target.url("/done")));
        traced.run(job("http", Map.of("url", target.url("/own"), "headers", Map.of("traceparent", trace))));

        assertThat(target.calls("/").get(0).header("tracestate")).isEqualTo("shop=7,b=c");
        assertThat(target.awaitCalls("/done", 1).get(0).header("tracestate")).isEqualTo("shop=7,b=c");
        assertThat(target.calls("/own").get(0).header("tracestate")).isNull();
    }

    @Test
    void aJsonBodyKeepsItsDigitsAndOrderOnEveryAttempt() {
        String body = "{\"z\":9007199254740993,\"a\":[1.10,1e400],\"nul\":\"\\u0000\"}";
        String url = target.on("/flaky", call -> call.reply(call.number() == 1 ? 503 : 200));
        String id = service.submit("""
                {"type":"http","retry":{"backoff":"10ms"},"input":{"url":"%s","body":%s}}""".formatted(url, body));
        service.awaitState(id, "succeeded");

        assertThat(target.calls()).extracting(Call::text).containsExactly(body, body);
        assertThat(target.calls()).extracting(Call::attempt).containsExactly(1, 2);
        assertThat(target.calls().get(0).header("Content-Type")).isEqualTo("application/json");
        assertThat(service.get("/v1/jobs/" + id).body()).contains(body);
    }

    @Test
    void textAndBytesAreSentAsTheyAre() {
        service.run(job("http", Map.of("url", target.url("/text"), "body", "é \"q\"\0\n")));
        service.run(job("http", Map.of("url", target.url("/bytes"), "bodyBase64", "AP+A")));

        Call text = target.calls("/text").get(0);
        assertThat(text.text()).isEqualTo("é \"q\"\0\n");
        assertThat(text.header("Content-Type")).isEqualTo("text/plain; charset=utf-8");
        assertThat(target.calls("/bytes").get(0).bytes()).containsExactly(0, 0xFF, 0x80);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "PUT", "patch", "DELETE", "HEAD", "OPTIONS"})
    void eachMethodCanBeSent(String method) {
        service.awaitState(service.submit(job("http", Map.of("url", target.url("/"), "method", method))), "succeeded");

        assertThat(target.calls().get(0).method()).isEqualToIgnoringCase(method);
    }

    @Test
    void theCallersHeadersReplaceTheDefaults() {
        var headers = Map.of("user-agent", "shop/2", "content-type", "multipart/form-data; boundary=x", "X-Empty", "");
        service.run(job("http", Map.of("url", target.url("/"), "headers", headers, "body", "--x--")));

        Call call = target.calls().get(0);
        headers.forEach((name, value) ->
                assertThat(call.request().headers().getAll(name)).containsExactly(value));
        assertThat(call.text()).isEqualTo("--x--");
    }

    @Test
    void credentialsReachTheTargetButNoReadOrLog() {
        String url = target.on(
                        "/",
                        call -> call.response()
                                .setStatusCode(403)
                                .putHeader("Set-Cookie", "session=hunter2")
                                .putHeader("Location", "http://bob:hunter2@example.com/?sig=hunter2")
                                .end())
                .replace("//", "//ann:hunter2@");
        JsonNode job = service.run(
                httpJob(url + "?access_token=hunter2&n=1").put("callback", target.url("/told?sig=hunter2")));
        Call told = target.awaitCalls("/told", 1).get(0);

        assertThat(target.calls().get(0).header("Authorization")).isEqualTo("Basic YW5uOmh1bnRlcjI=");
        assertThat(target.calls().get(0).request().query()).isEqualTo("access_token=hunter2&n=1");
        assertThat(told.request().query()).isEqualTo("sig=hunter2");
        assertThat(told.text()
                        + service.job(told.jobId())
                        + service.get("/jobs/" + job.get("id").asText()).body())
                .contains("sig=***", "access_token=***")
                .doesNotContain("hunter2");
        assertThat(service.post("/v1/jobs", httpJob(target.url("/")).set("callback", job.get("callback")))
                        .problem(400))
                .contains("callback holds the mask");
        assertThat(job.at("/result/headers/set-cookie").asText()).isEqualTo("***");
        assertThat(job.toString() + service.log()).doesNotContain("hunter2");
    }

    @Test
    void aKeyGivenAsTheUserNameReachesTheTargetButNoRead() {
        JsonNode job = service.run(httpJob(target.url("/").replace("//", "//sk_live_abc@")));

        assertThat(target.calls().get(0).header("Authorization")).isEqualTo("Basic c2tfbGl2ZV9hYmM6");
        assertThat(job.toString()).contains("//***@").doesNotContain("sk_live_abc");
    }

    @Test
    void aCallbackWhoseHostIsTooLongIsRefusedAtSubmit() {
        String callback = "http://" + ("a".repeat(61) + ".").repeat(5) + "test/";

        assertThat(service.post("/v1/jobs", httpJob(target.url("/")).put("callback", callback))
                        .problem(400))
                .contains("callback", "253");
    }

    @ParameterizedTest
    @CsvSource({"408,2", "425,2", "429,2", "500,2", "503,2", "599,2", "302,1", "307,1", "400,1", "404,1", "409,1"})
    void onlyPassingTroubleIsRetriedAndTheErrorPageIsKept(int status, int attempts) {
        String url = target.on("/", call -> {
            call.response().putHeader("Location", target.url("/elsewhere"));
            call.reply(status, "<h1>no</h1>");
        });
        JsonNode job = service.awaitState(service.submit(retrying(2, httpJob(url))), "failed");

        assertThat(target.calls()).hasSize(attempts).extracting(Call::path).containsOnly("/");
        assertThat(job.get("error").asText()).contains(Integer.toString(status));
        assertThat(job.at("/result/status").asInt()).isEqualTo(status);
        assertThat(job.at("/result/body").asText()).isEqualTo("<h1>no</h1>");
    }

    @ParameterizedTest
    @CsvSource({"600, 599, 601", "99999999999999999999, 3599, 3601", "soon, 30, 120", "0, 30, 120"})
    void retryAfterIsHeededUpToTheLongestBackoff(String header, int least, int most) {
        String url = target.on(
                "/",
                call -> call.response()
                        .setStatusCode(429)
                        .putHeader("Retry-After", header)
                        .end());
        ObjectNode job = httpJob(url);
        job.putObject("retry").put("backoff", "60s").put("maxBackoff", "1h");
        String id = service.submit(job);
        target.awaitCalls("/", 1);
        JsonNode waiting = service.awaitState(id, "scheduled");
        service.post("/v1/jobs/" + id + "/cancel").expect(200);

        Instant ended = Instant.parse(waiting.at("/attempts/0/endedAt").asText());
        assertThat(Duration.between(ended, Instant.parse(waiting.get("runAt").asText())))
                .isBetween(Duration.ofSeconds(least), Duration.ofSeconds(most));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    {}                                              | input.url
                    {"url":"ftp://example.com"}                     | input.url
                    {"url":"@","method":"CONNECT"}                  | input.method
                    {"url":"@","headers":{"Host":"x"}}              | input.headers.Host
                    {"url":"@","headers":{"content-length":"1"}}    | input.headers.content-length
                    {"url":"@","headers":{"X-A":"1\\r\\nX-B: 2"}}   | input.headers.X-A
                    {"url":"@","headers":{"X-A":"語"}}              | input.headers.X-A
                    {"url":"@","headers":{"X-A":null}}              | input.headers.X-A
                    {"url":"@","headers":{"X A":"1"}}               | input.headers
                    {"url":"@","body":"a","bodyBase64":"YQ=="}      | input.bodyBase64
                    {"url":"@","bodyBase64":"not base64"}           | input.bodyBase64
                    {"url":"@","secret":"my-secret"}                | input.secret
                    {"url":"@","secret":"whsec_"}                   | input.secret
                    {"url":"@","secret":[]}                         | input.secret
            {"url":"@","secret":["whsec_YQ==",7]}           | input.secret[1]
            {"url":"@","body":"cut \\ud83d"}                | input.body holds the unpaired surrogate
            {"url":"@\\ude00"}                              | input.url holds the unpaired surrogate
            {"url":"@","completeWithin":"soon"}             | input.completeWithin
            {"url":7}                                       | input.url must be a string
            {"url":"@","destination":"x"}                   | unknown field input.destination
            []                                              | input must be a JSON object
            "@"                                             | input must be a JSON object
            {"url":"@","keep":-1}                           | input.keep
                    """)
    void aMistakeIsRefusedAtSubmitByItsField(String input, String field) {
        assertThat(service.post("/v1/jobs", "{\"type\":\"http\",\"input\":" + input.replace("@", target.url("/")) + "}")
                        .problem(400))
                .contains(field);
    }
}
