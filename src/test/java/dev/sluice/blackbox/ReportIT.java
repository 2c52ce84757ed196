package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Store;
import io.vertx.core.buffer.Buffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportIT {
    private static final String BY_SHOP = "groupBy=shop&metrics=count,sum:total";
    private static final String SALES = "shop,total\nCafé,0.1\nMill,7\nCafé,0.2\n";
    private static final JsonNode RESULT = Json.parse("""
            {"rowsRead": 3, "groups": [
              {"group": {"shop": "Café"}, "metrics": {"count": 2, "sum:total": 0.3}},
              {"group": {"shop": "Mill"}, "metrics": {"count": 1, "sum:total": 7}}]}""");

    @AutoClose
    private static Service service;

    @AutoClose
    private final Target target = new Target();

    @BeforeAll
    static void start() {
        service = Service.on(Store.SQLITE).heap("128m").start();
    }

    @AfterEach
    void noScratchFileOutlivesItsAttempt() {
        eventually().untilAsserted(() -> assertThat(openScratchFiles()).isZero());
    }

    @Test
    void uploadWithByteOrderMarkAndQuotedLineBreakGivesExactSums() {
        String saved = "\uFEFFshop,note,total\r\nCafé,\"two\r\nlines\",0.1\r\nMill,,7\r\nCafé,,0.2";

        Reply reply = upload(BY_SHOP, saved.getBytes(UTF_8));

        assertThat(reply.json().get("result")).isEqualTo(RESULT);
        assertThat(reply.body()).doesNotContain("lines");
    }

    @Test
    void uploadTakesCharsetDecimalAndSeparator() {
        byte[] european = "shop;total\nCafé;0,100\nMill;7\nCafé;0,2\n".getBytes(Charset.forName("windows-1252"));

        Reply reply = upload(BY_SHOP + "&charset=windows-1252&decimal=,&separator=%3B", european);

        assertThat(reply.json().get("result")).isEqualTo(RESULT);
    }

    @Test
    void inlineTextGivesTheSameResult() {
        assertThat(service.run(report("csv", SALES)).get("result")).isEqualTo(RESULT);
    }

    @Test
    void sourcesOfDifferentShapesAreMerged() {
        String first = target.on("/a.csv", call -> call.reply(200, "shop,total\nCafé,0.1\n"));
        String second = target.on("/b.csv", call -> call.reply(200, "Sales\n\nTOTAL;Shop\n7;Mill\n0,2;Café\n"));

        assertThat(service.run(report("urls", List.of(first, second))).get("result"))
                .isEqualTo(RESULT);
    }

    @Test
    void atMostParallelismSourcesAreOpenAndProgressCountsThem() {
        String url = target.on("/held.csv", call -> {});
        ObjectNode report = report("urls", nCopies(3, url));
        report.withObjectProperty("input").put("parallelism", 2);
        String id = service.submit(report);

        target.awaitCalls("/held.csv", 2).get(0).reply(200, SALES);
        List<Call> calls = target.awaitCalls("/held.csv", 3);
        eventually()
                .untilAsserted(() -> assertThat(service.job(id).get("progress"))
                        .isEqualTo(Json.parse("{\"done\": 1, \"total\": 3}")));
        calls.subList(1, 3).forEach(call -> call.reply(200, SALES));

        assertThat(service.awaitState(id, "succeeded").at("/result/rowsRead").asInt())
                .isEqualTo(9);
        assertThat(target.peakConcurrency()).isEqualTo(2);
    }

    @Test
    void cancelClosesTheDownloadAndItsNamelessScratchFile() {
        String url =
                target.on("/slow.csv", call -> call.response().setChunked(true).write(SALES));
        String id = service.submit(report("urls", List.of(url)));
        target.awaitCalls("/slow.csv", 1);
        assertThat(openScratchFiles()).isOne();
        assertThat(service.folder().resolve("data")).isDirectoryNotContaining("glob:**/scratch-*");

        service.post("/v1/jobs/" + id + "/cancel").expect(200);

        eventually().untilAsserted(() -> assertThat(target.inFlight()).isZero());
    }

    @Test
    void timeOutStopsTheReading() {
        Buffer rows = Buffer.buffer("shop,total\n" + "Mill,1.25\n".repeat(500_000));
        String url = target.on("/big.csv", call -> call.response().end(rows));

        JsonNode job =
                service.run(retrying(1, report("urls", nCopies(1_000, url))).put("timeout", "1s"));

        assertThat(job.path("state").asText()).isEqualTo("failed");
        eventually().untilAsserted(() -> assertThat(openScratchFiles()).isZero());
        service.letPass(Duration.ofMillis(200));
        int calls = target.calls().size();
        service.letPass(Duration.ofMillis(500));
        assertThat(target.calls()).hasSize(calls).hasSizeLessThan(1_000);
    }

    @Test
    void sourceLargerThanTheHeapIsStreamed() {
        String padding = "x".repeat(990);
        Buffer megabyte = Buffer.buffer(("Mill," + padding + ",0.1\n").repeat(1_000));
        String url = target.on("/huge.csv", call -> {
            call.response().setChunked(true).write("shop,note,total\n");
            IntStream.range(0, 150).forEach(chunk -> call.response().write(megabyte));
            call.response().end();
        });

        JsonNode job = service.awaitState(service.submit(report("urls", List.of(url))), "succeeded");

        assertThat(job.at("/result/groups/0/metrics"))
                .isEqualTo(Json.parse("{\"count\": 150000, \"sum:total\": 15000}"));
    }

    @Test
    void mostGroupsFitTheHeapAndOneMoreFailsTheJob() {
        String most = IntStream.range(0, 50_000)
                .mapToObj(shop -> shop + ",1.5\n")
                .collect(Collectors.joining("", "shop,total\n", ""));

        assertThat(upload(BY_SHOP, most.getBytes(UTF_8)).json().at("/result/groups"))
                .hasSize(50_000);
        assertThat(upload(BY_SHOP, (most + "x,1").getBytes(UTF_8))
                        .json()
                        .path("error")
                        .asText())
                .contains("more than 50000 groups");
    }

    @Test
    void badDataIsNotRetriedAndNamesItsSourceWithoutThePassword() {
        String url = target.on("/bad.csv", call -> call.reply(200, "shop,total\nMill,\"1,234\"\n"));

        JsonNode job = service.run(retrying(3, report("urls", List.of(url.replace("://", "://ann:hunter2@")))));

        assertThat(job.path("state").asText()).isEqualTo("failed");
        assertThat(job.get("attempts")).hasSize(1);
        assertThat(job.path("error").asText())
                .contains("/bad.csv", "row 2", "column \"total\"", "decimal")
                .doesNotContain("hunter2");
    }

    @Test
    void sourceThatIsDownIsRetriedAndNothingCountsTwice() {
        String steady = target.on("/steady.csv", call -> call.reply(200, SALES));
        String flaky = target.on("/flaky.csv", call -> call.reply(call.number() == 1 ? 503 : 200, SALES));

        JsonNode job = service.run(retrying(3, report("urls", List.of(steady, flaky))));

        assertThat(job.at("/result/rowsRead").asInt()).isEqualTo(6);
        assertThat(job.at("/attempts/0/error").asText()).contains("/flaky.csv", "503");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                         | either csv or urls
            {"csv": "a", "urls": ["http://localhost"]} | either csv or urls
            {"urls": []}                               | input.urls
            {"urls": [null]}                           | input.urls[0]
            {"urls": ["sales.csv"]}                    | input.urls[0]
            {"csv": "a", "metrics": ["median:a"]}      | sum:COLUMN
            {"csv": "a", "metrics": ["sum"]}           | sum:COLUMN
            {"csv": "a", "groupBy": ["a", "a"]}        | groupBy
            {"csv": "a", "groupBy": [null]}            | groupBy
            {"csv": "a", "parallelism": 0}             | parallelism
            {"csv": "a", "charset": "runes"}           | charset
            {"csv": "a", "decimal": "dot"}             | decimal
            {"csv": "a", "separator": "ab"}            | separator
            """)
    void mistakeIsRefusedAtSubmit(String input, String detail) {
        assertThat(service.post("/v1/jobs", job("report", input)).problem(400)).contains(detail);
    }

    @Test
    void mistakeInAnUploadsQueryIsRefusedAtSubmit() {
        assertThat(service.post("/v1/reports?metrics=total", SALES).problem(400))
                .contains("metrics");
    }

    private static ObjectNode report(String field, Object source) {
        return job(
                "report", Map.of(field, source, "groupBy", List.of("shop"), "metrics", List.of("count", "sum:total")));
    }

    /** With the content type that curl gives to {@code --data-binary}. */
    private static Reply upload(String query, byte[] csv) {
        return service.withHeader("Content-Type", "application/x-www-form-urlencoded")
                .post("/v1/reports?wait=2m&" + query, csv)
                .expect(200);
    }

    private static long openScratchFiles() {
        Path descriptors = Path.of("/proc/" + service.pid() + "/fd");
        // ls fails if a descriptor closes while it looks, and lists the rest all the same.
        return Host.run(List.of("sh", "-c", "ls -l " + descriptors + " || test -d " + descriptors))
                .lines()
                .filter(line -> line.contains("/scratch-"))
                .count();
    }
}
