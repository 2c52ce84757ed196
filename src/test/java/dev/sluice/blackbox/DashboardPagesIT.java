package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each page shows, and what its buttons do, in a browser. */
class DashboardPagesIT {

    private static final String ERROR_PAGE = "<h1>Gone &amp; lost</h1><script>alert(1)</script><img src=x>";

    /** A card clips what is too wide for it, which would hide the fault from the page's own width. */
    private static final String TOO_WIDE = """
            [...document.querySelectorAll('html, .card')]
              .filter(box => box.scrollWidth > box.clientWidth).map(box => box.id || box.tagName)""";

    @AutoClose
    private final Browser browser = new Browser();

    @AutoClose
    private final Target target = new Target();

    private final Client service = Shared.service(Store.SQLITE);
    private final String queue = service.newQueue(Map.of("capacity", 60));

    @ParameterizedTest
    @ValueSource(strings = {"List<Order> & \"Q1\"", "a/b #1 50%", "café"})
    void usersTextStaysTextAndItsLinksWork(String key) {
        String id = failed(
                call(target.on("/gone", call -> call.reply(410, ERROR_PAGE))).put("key", key));
        service.run(call(target.url("/")).put("key", "another"));

        Page page = browser.open(service, "/jobs/" + id);
        assertThat(page.locator("#output-body code")).hasText(ERROR_PAGE);
        assertThat(page.locator("#key")).hasText(key);
        page.click("#key");

        assertThat(page.locator("[name=key]")).hasValue(key);
        page.fill("[name=queue]", queue);
        page.click("#filters button");
        assertThat(page).hasURL(Pattern.compile("/jobs\\?queue=" + queue + "&key=[^&]+$"));
        page.click("#states >> text=failed");
        assertThat(page.locator("#jobs tbody th")).hasText(new String[] {id});
        assertThat(page.locator("#jobs .key")).hasText(key);
    }

    @Test
    void failedJobShowsWhyAndCanBeRetried() {
        String id = failed(retrying(
                2, call(target.on("/", call -> call.reply(call.number() < 3 ? 500 + call.number() : 200)))));

        Page page = browser.open(service, "/");
        page.fill("#find", id);
        page.press("#find", "Enter");

        assertThat(page.locator("#error")).containsText("502");
        assertThat(page.locator(".timeline .error")).containsText(new String[] {"501", "502"});
        page.click("#retry");
        assertThat(page.locator("#state")).hasText("succeeded");
        assertThat(page.locator("#attempt-3")).containsText("succeeded in");
        assertThat(page.locator("#error")).hasCount(0);
    }

    @Test
    void cancelAsksFirst() {
        String id = service.submit(call(target.url("/")).put("delay", "90m"));
        Page page = browser.open(service, "/jobs/" + id);
        assertThat(page.locator("#next")).containsText("due in 89 min");

        page.click("#cancel");
        page.keyboard().press("Enter");
        assertThat(page.locator("#confirm")).isHidden();
        service.letPass(Duration.ofMillis(200));
        assertThat(service.state(id)).isEqualTo("scheduled");

        page.click("#cancel");
        page.click("#agree");
        assertThat(page.locator("#state")).hasText("cancelled");
    }

    @Test
    void queueIsPausedResumedAndRetried() {
        String id = failed(call(target.on("/", call -> call.reply(call.number() == 1 ? 400 : 200))));
        Page page = browser.open(service, "/queues?name=" + queue);
        Locator row = page.locator("#queue-" + queue);

        page.click("#pause-" + queue);
        assertThat(row.locator(".status")).hasText("paused");
        page.click("#retry-" + queue);
        page.click("#proceed");
        assertThat(row.locator(".ratio").first()).hasText("1 / 60");

        page.click("#pause-" + queue);
        service.awaitState(id, "succeeded");
    }

    @Test
    void wrongLimitIsExplainedInItsFormAndARightOneIsSaved() {
        Page page = browser.open(service, "/queues/" + queue);
        page.click("#limits-" + queue);

        page.fill("[name=rate]", "fast");
        page.click("#sheet .primary");
        assertThat(page.locator("#sheet .refusal")).containsText("Rate must be a number");

        page.fill("[name=rate]", "2.5");
        page.selectOption("[name=whenFull]", "reject");
        page.click("#sheet .primary");
        assertThat(page.locator("#sheet")).isHidden();
        JsonNode saved = service.get("/v1/queues/" + queue).json();
        assertThat(List.of("capacity", "rate", "whenFull"))
                .map(field -> saved.get(field).asText())
                .containsExactly("60", "2.5", "reject");
    }

    @Test
    void largeJobIsSubmittedFromTheList() {
        String body = "50% & more; ".repeat(1000);
        Page page = browser.open(service, "/jobs");

        page.click("#new");
        page.fill(
                "#sheet textarea",
                job("http", Map.of("url", target.url("/"), "body", body)).toString());
        page.click("#sheet .primary");

        assertThat(page.locator("#state")).hasText("succeeded");
        assertThat(target.calls("/")).singleElement().extracting(Call::text).isEqualTo(body);
    }

    @Test
    void batchIsPagedThroughAndCancelled() {
        List<ObjectNode> members = Collections.nCopies(53, call(target.url("/")).put("delay", "1h"));
        String id = service.post("/v1/batches", batch(members)).expect(202).id();

        Page page = browser.open(service, "/batches");
        assertThat(page.locator("#batch-" + id + " .ratio")).hasText("0 / 53");
        page.click("#cancel-" + id);
        page.click("#agree");
        page.click("#cancelled-" + id);

        assertThat(page.locator("#jobs tbody tr")).hasCount(50);
        page.click("#older");
        assertThat(page.locator("#jobs tbody tr")).hasCount(3);
        assertThat(page.locator("#older")).hasCount(0);
    }

    @Test
    void scheduleShowsItsFiringsInItsZoneAndRunsOnDemand() {
        service.put(
                "/v1/schedules/" + queue,
                Map.of("cron", "30 9 29 2 *", "zone", "Asia/Tokyo", "job", call(target.url("/"))));
        Page page = browser.open(service, "/schedules");
        Locator row = page.locator("#schedule-" + queue);

        assertThat(row.locator(".firings time")).hasCount(3);
        assertThat(row.locator(".firings time").first()).hasText(Pattern.compile("\\w{3} 29 Feb \\d{4}, 09:30"));
        row.locator("th a").click();
        page.click("#pause-" + queue);
        assertThat(page.locator("#state")).hasText("paused");
        page.click("#run-" + queue);
        page.click("#agree");

        page.click("#facts a");
        assertThat(page.locator("#state")).hasText("succeeded");
        service.delete("/v1/schedules/" + queue);
    }

    @Test
    void runningFetchShowsItsProgress() {
        target.hold("/held");
        String id = service.submit(job("fetch", Map.of("urls", List.of(target.url("/"), target.url("/held")))));

        Page page = browser.open(service, "/jobs/" + id);

        assertThat(page.locator("#progress span")).hasText("1 of 2");
        service.post("/v1/jobs/" + id + "/cancel").expect(200);
        assertThat(page.locator(".waterfall .code")).hasText(new String[] {"200", "–"});
    }

    @Test
    void waterfallTellsAtOnceFromOneAfterAnother() {
        String url = target.on("/", call -> call.replyAfter(Duration.ofMillis(30), 200));

        List<BoundingBox> atOnce = waterfall(url, 2);
        List<BoundingBox> inARow = waterfall(url, 1);

        assertThat(atOnce.get(1).x).isEqualTo(atOnce.get(0).x);
        assertThat(inARow.get(1).x).isGreaterThan(inARow.get(0).x + inARow.get(0).width - 1);
    }

    @Test
    void noPageIsWiderThanAPhoneOrASmallLaptop() {
        String wide = "w".repeat(64);
        String url = target.on("/" + wide, call -> call.reply(410, wide.repeat(9)));
        service.put("/v1/queues/" + wide, Map.of());
        service.put("/v1/schedules/" + wide, Map.of("cron", "@yearly", "job", httpJob(url)));
        List<ObjectNode> steps = List.of(call(url).put("name", wide), call(url).putPOJO("after", List.of(wide)));
        String workflow = service.post("/v1/batches", batch(steps)).expect(202).id();
        Map<String, ?> report = Map.of("csv", "a\n" + wide, "groupBy", List.of("a"), "metrics", List.of("count"));
        List<String> paths = List.of(
                "/",
                "/queues?name=" + wide,
                "/queues/" + wide,
                "/jobs",
                "/jobs?queue=" + wide,
                "/batches",
                "/batches/" + workflow,
                "/types",
                "/types/http",
                "/queues/" + wide + "/retrying",
                "/workers",
                "/schedules",
                "/schedules/" + wide,
                "/jobs/"
                        + failed(httpJob(url)
                                .put("queue", wide)
                                .put("key", wide.repeat(4))
                                .putPOJO("labels", Map.of(wide, wide))),
                "/jobs/"
                        + service.run(job("fetch", Map.of("urls", List.of(url))))
                                .get("id")
                                .asText(),
                "/jobs/" + service.run(job("report", report)).get("id").asText());

        for (String path : paths) {
            Page page = browser.open(service, path);
            for (int width : List.of(360, 1024)) {
                page.setViewportSize(width, 700);
                assertThat(page.evaluate(TOO_WIDE))
                        .as("too wide on %s at %d pixels", path, width)
                        .isEqualTo(List.of());
            }
        }
        service.delete("/v1/schedules/" + wide);
        service.delete("/v1/queues/" + wide);
    }

    private List<BoundingBox> waterfall(String url, int parallelism) {
        JsonNode fetch = service.run(job("fetch", Map.of("urls", List.of(url, url), "parallelism", parallelism)));
        return browser.open(service, "/jobs/" + fetch.get("id").asText()).locator(".waterfall rect").all().stream()
                .map(Locator::boundingBox)
                .toList();
    }

    private ObjectNode call(String url) {
        return httpJob(url).put("queue", queue);
    }

    private String failed(ObjectNode job) {
        return service.awaitState(service.submit(job), "failed").get("id").asText();
    }
}
