package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Responses that are odd, slow, broken or huge, under a small heap. */
class ResponsesIT {
    private static final int MIB = 1 << 20;

    @AutoClose
    static Service service;

    @AutoClose
    final Target target = new Target();

    @BeforeAll
    static void start() {
        service = Service.on(Store.MEMORY).heap("128m").start();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    text/plain; charset=windows-1252   | windows-1252 | 5 € für Œuvres
                    text/html;CHARSET="Shift_JIS"      | Shift_JIS    | 日本語のページ
                    text/plain; charset=utf-16         | UTF-16       | é😀
                    application/json                   | UTF-8        | é😀
                    text/plain; charset=no-such        | UTF-8        | é😀
                    ;;nonsense=                        | UTF-8        | é😀
                    multipart/form-data; boundary=x    | UTF-8        | --x é
                    text/event-stream                  | UTF-8        | data: é
                    """)
    void aBodyIsReadByItsDeclaredCharset(String type, String charset, String text) {
        JsonNode page = page(serve(type, text.getBytes(Charset.forName(charset))), 4096);

        assertThat(page.get("body").asText()).isEqualTo(text);
        assertThat(page.at("/headers/content-type").asText()).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource({"0, '', true", "2, ab, true", "5, ab, true", "6, ab😀, true", "7, ab😀c, false"})
    void keepNeverSplitsACharacter(int keep, String body, boolean truncated) {
        JsonNode page = page(serve("text/plain", "ab😀c".getBytes(UTF_8)), keep);

        assertThat(page.get("body").asText()).isEqualTo(body);
        assertThat(page.get("truncated").asBoolean()).isEqualTo(truncated);
        assertThat(page.get("bytes").asInt()).isEqualTo(7);
    }

    @Test
    void aBinaryBodyIsOneDeliveryWithItsHash() throws Exception {
        byte[] png = HexFormat.of().parseHex("89504e470d0a1a0a0000000d49484452ff00");
        JsonNode page = page(serve("image/png", png), 4096);

        assertThat(page.get("sha256").asText())
                .isEqualTo(HexFormat.of()
                        .formatHex(MessageDigest.getInstance("SHA-256").digest(png)));
        assertThat(page.get("body").asText()).contains("PNG", "\0\0\0");
        assertThat(target.calls()).hasSize(1);
    }

    @Test
    void aBodyIsShortenedToFitTheResult() {
        JsonNode page = page(serve("text/plain", new byte[MIB]), MIB);

        assertThat(page.get("truncated").asBoolean()).isTrue();
        assertThat(page.get("body").asText().length()).isBetween(MIB / 2, 4 * MIB / 6);
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 404})
    void aResponseLargerThanTheHeapStreamsPast(int status) {
        String url = target.on(
                "/", call -> pour(call.response().setStatusCode(status).setChunked(true), 200));
        JsonNode page = service.run(httpJob(url).put("timeout", "2m")).get("result");

        assertThat(page.get("status").asInt()).isEqualTo(status);
        assertThat(page.get("bytes").asLong()).isEqualTo(200L * MIB);
        assertThat(page.get("body").asText()).hasSize(4096);
    }

    @Test
    void compressedResponsesAreNeverInflatedWhole() throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            byte[] block = "a".repeat(MIB).getBytes(UTF_8);
            for (int i = 0; i < 200; i++) {
                gzip.write(block);
            }
        }
        String url = target.on(
                "/",
                call -> call.response().putHeader("Content-Encoding", "gzip").end(Buffer.buffer(packed.toByteArray())));
        JsonNode result = service.run(job("fetch", Map.of("urls", Collections.nCopies(20, url), "parallelism", 20)))
                .get("result");

        assertThat(result.get("ok").asInt()).isEqualTo(20);
        assertThat(result.at("/pages/19/bytes").asInt()).isEqualTo(packed.size());
        assertThat(result.at("/pages/19/body").asText()).isEqualTo("a".repeat(4096));
        assertThat(result.at("/pages/19/truncated").asBoolean()).isTrue();
    }

    @Test
    void aTrickleEndsAtTheTimeOutItsSocketsCloseAndTheHostStillWorks() {
        String url = target.on("/trickle", call -> {
            HttpServerResponse response = call.response().setChunked(true);
            response.write(".");
            Target.VERTX.setPeriodic(
                    500, drip -> response.write(".").onFailure(closed -> Target.VERTX.cancelTimer(drip)));
        });
        String queue = service.newQueue(Map.of("keyConcurrency", 1000));
        List<ObjectNode> jobs = Collections.nCopies(
                300, retrying(1, httpJob(url).put("timeout", "2s").put("queue", queue)));
        service.post("/v1/batches", Map.of("jobs", jobs)).expect(202);

        service.awaitCount(queue, "failed", 300);
        eventually().until(() -> target.openConnections() == 0);
        assertThat(target.calls("/trickle")).isNotEmpty();
        service.awaitState(service.submit(httpJob(target.url("/"))), "succeeded");
    }

    @Test
    void aThousandCallsToOneHostAreInFlightAtOnce() {
        Gate gate = target.hold("/");
        String queue = service.newQueue(Map.of("keyConcurrency", 1000));
        List<ObjectNode> jobs = Collections.nCopies(
                1000, httpJob(target.url("/")).put("timeout", "5m").put("queue", queue));
        service.post("/v1/batches", Map.of("jobs", jobs)).expect(202);

        eventually().until(() -> target.inFlight() == 1000);
        gate.open();
        service.awaitCount(queue, "succeeded", 1000);
    }

    @Test
    void cancelClosesTheSocket() {
        target.hold("/");
        String id = service.submit(httpJob(target.url("/")).put("timeout", "1h"));
        target.awaitCalls("/", 1);
        service.post("/v1/jobs/" + id + "/cancel").expect(200);

        eventually().until(() -> target.openConnections() == 0);
    }

    @Test
    void aResponseThatBreaksOffIsRetried() {
        String url = target.on(
                "/",
                call -> call.response()
                        .putHeader("Content-Length", "100")
                        .write("half")
                        .onComplete(sent -> call.request().connection().close()));
        JsonNode job = service.awaitState(service.submit(retrying(2, httpJob(url))), "failed");

        assertThat(target.calls()).hasSize(2);
        assertThat(job.get("error").asText()).contains("closed").doesNotContain("Exception");
        assertThat(job.at("/result/body").asText()).isEqualTo("half");
        assertThat(job.at("/result/truncated").asBoolean()).isTrue();
    }

    @Test
    void aTargetThatClosesEachConnectionUnannouncedLosesNoJob() {
        String url = target.on(
                "/",
                call -> call.response()
                        .end()
                        .onComplete(sent -> call.request().connection().close()));
        List<String> ids = IntStream.range(0, 30)
                .mapToObj(i -> service.submit(retrying(100, httpJob(url))))
                .toList();

        ids.forEach(id -> service.awaitState(id, "succeeded"));
        assertThat(target.calls()).extracting(Call::jobId).containsAll(ids);
    }

    @Test
    void aRefusedConnectionIsRetriedAndSaidPlainly() throws IOException {
        try (Socket boundButNotListening = new Socket()) {
            boundButNotListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String server = "127.0.0.1:" + boundButNotListening.getLocalPort();
            JsonNode job = service.awaitState(service.submit(retrying(2, httpJob("http://" + server))), "failed");

            assertThat(job.get("attempts")).hasSize(2);
            assertThat(job.get("error").asText()).startsWith("could not connect to " + server);
        }
    }

    private String serve(String type, byte[] body) {
        return target.on(
                "/", call -> call.response().putHeader("Content-Type", type).end(Buffer.buffer(body)));
    }

    private static JsonNode page(String url, int keep) {
        String id = service.submit(retrying(1, job("http", Map.of("url", url, "keep", keep))));
        return service.awaitState(id, "succeeded").get("result");
    }

    private static void pour(HttpServerResponse response, int mebibytes) {
        if (mebibytes == 0) {
            response.end();
        } else {
            response.write("a".repeat(MIB)).onSuccess(sent -> pour(response, mebibytes - 1));
        }
    }
}
