package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.job;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the dashboard answers, without a browser. */
class DashboardIT {

    private final Client service = Shared.service(Store.SQLITE);

    @ParameterizedTest
    @EnumSource(Store.class)
    void everyPageIsHtmlUnderAStrictPolicy(Store store) {
        for (String path : List.of(
                "/",
                "/queues",
                "/queues/default",
                "/jobs",
                "/jobs?state=failed&type=http",
                "/batches",
                "/types",
                "/types/http",
                "/queues/default/retrying",
                "/workers",
                "/schedules")) {
            Reply page = Shared.service(store).get(path).expect(200);

            assertThat(page.header("Content-Type")).startsWith("text/html");
            assertThat(page.header("Content-Security-Policy"))
                    .contains("default-src 'none'", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
            assertThat(page.header("X-Content-Type-Options")).isEqualTo("nosniff");
            assertThat(page.header("Cache-Control")).isEqualTo("no-store");
        }
    }

    @Test
    void everyAssetIsInsideTheServiceAndIsSentOnce() {
        List<String> assets = Pattern.compile("(?:src|<link [^>]*href)=\"([^\"]+)\"")
                .matcher(service.get("/").body())
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(assets).contains("/assets/htmx.js").allSatisfy(path -> {
            String version = service.get(path).expect(200).header("ETag");
            service.withHeader("If-None-Match", version).get(path).expect(304);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /jobs/nope             | 404 | there is no job with the id nope
            /jobs?id=%3Cb%3E       | 404 | there is no job with the id &lt;b&gt;;
            /jobs?state=lost       | 400 | the known ones are blocked, scheduled
            /jobs?key=%00          | 400 | key must hold no control character
            /jobs?label=order      | 400 | a label must be its name, a colon and its value
            /jobs?from=yesterday   | 400 | from must be
            /batches?cursor=x      | 400 | cursor must be
            /schedules/nope        | 404 | there is no schedule named nope
            /types/nope            | 404 | unknown type
            /types?last=year       | 400 | last must be hour, day or month
            /queues/default?cursor=x | 400 | cursor must be
            /assets/nope.css       | 404 | there is no asset named nope.css
            """)
    void refusalIsAPageThatNamesItsCause(String path, int status, String cause) {
        assertThat(service.get(path).expect(status).body()).contains("<!doctype html>", cause);
    }

    @Test
    void searchFindsABatchAQueueAndAKey() {
        String queue = service.newQueue(Map.of("paused", true));
        ObjectNode job = httpJob("http://127.0.0.1:9/").put("queue", queue).put("key", "é/" + queue);
        String batch = service.post("/v1/batches", batch(List.of(job))).id();

        assertThat(List.of("+" + batch + "%0A", queue, "%C3%A9%2F" + queue))
                .map(text -> service.get("/jobs?id=" + text).expect(303).header("Location"))
                .containsExactly("/batches/" + batch, "/queues/" + queue, "/jobs?key=%C3%A9%2F" + queue);
    }

    @Test
    void keyFilterDropsSpacesUnlessAKeyHasThem() {
        String queue = service.newQueue(Map.of("paused", true));
        ObjectNode job = httpJob("http://127.0.0.1:9/").put("queue", queue);
        String plain = service.submit(job.put("key", queue));
        String spaced = service.submit(job.put("key", queue + " "));

        assertThat(service.get("/jobs?key=+" + queue + "%09").body())
                .contains(plain)
                .doesNotContain(spaced);
        assertThat(service.get("/jobs?key=" + queue + "+").body())
                .contains(spaced)
                .doesNotContain(plain);
    }

    @Test
    void refusedActionIsOneLineWithItsStatus() {
        String id = service.run(report("a\n1")).get("id").asText();

        Reply refusal = service.withHeader("HX-Request", "true").post("/jobs/" + id + "/cancel");

        assertThat(refusal.expect(409).body()).contains("has already succeeded").doesNotContain("<html");
    }

    @Test
    void largeReportIsCutAndSaysSo() {
        String csv = IntStream.range(1000, 4000).mapToObj(i -> "g" + i).collect(joining("\n", "a\n", ""));
        String id = service.run(report(csv)).get("id").asText();

        String page = service.get("/jobs/" + id).expect(200).body();

        assertThat(page)
                .contains(">g1199<", "the first 200 of 3,000 groups", "This is shortened")
                .doesNotContain(">g1200<");
    }

    @Test
    void credentialsAreMasked() {
        Map<String, ?> input = Map.of("url", "http://ann:hunter2@127.0.0.1:9/", "headers", Map.of("X-Key", "hunter2"));
        String id = service.submit(job("http", input).put("queue", service.newQueue(Map.of("paused", true))));
        service.put("/v1/schedules/masked", Map.of("cron", "@yearly", "paused", true, "job", job("http", input)));

        for (String path : List.of("/jobs/" + id, "/schedules/masked")) {
            assertThat(service.get(path).expect(200).body())
                    .contains("ann:***@")
                    .doesNotContain("hunter2");
        }
        service.delete("/v1/schedules/masked");
    }

    @Test
    void pagesAssetsAndActionsNeedTheTokenAndThisSite() {
        try (Service guarded = Service.on(Store.MEMORY)
                .with("sluice.token", "a-token-for-the-dashboard")
                .start()) {
            assertThat(guarded.get("/").body()).contains("$SLUICE_TOKEN").doesNotContain("a-token-for");
            String id = guarded.submit(httpJob("http://127.0.0.1:9/").put("delay", "1h"));

            assertThat(guarded.anonymous().get("/").expect(401).headers().allValues("WWW-Authenticate"))
                    .anyMatch(challenge -> challenge.contains("Basic"));
            guarded.anonymous().get("/assets/base.css").expect(401);
            guarded.anonymous().post("/jobs/" + id + "/cancel").expect(401);
            guarded.withHeader("Origin", "http://elsewhere.test")
                    .post("/jobs/" + id + "/cancel")
                    .expect(403);
            assertThat(guarded.state(id)).isEqualTo("scheduled");
        }
    }

    @Test
    void pagesAreNotPartOfTheApiDescription() {
        assertThat(service.get("/q/openapi?format=json").json().get("paths").fieldNames())
                .toIterable()
                .isNotEmpty()
                .allMatch(path -> path.startsWith("/v1/"));
    }

    private static Object report(String csv) {
        return job("report", Map.of("csv", csv, "groupBy", List.of("a"), "metrics", List.of("count")));
    }
}
