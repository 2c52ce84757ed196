package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Stretch;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A durable function's page, seen on one replica on PostgreSQL while the work goes through the other. */
class DashboardStepsIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)> \"a\" & b#2";

    @AutoClose
    private final Browser browser = new Browser();

    private final Client service = Shared.service(Store.POSTGRES);
    private final Client replica = Shared.replica(Store.POSTGRES);
    private final String queue = service.newQueue(Map.of());
    private final Claimer worker = new Claimer(service, "worker", queue);

    @BeforeEach
    void declareType() {
        service.put("/v1/types/" + queue, Map.of()).expect(200);
    }

    @Test
    void stepsAppearAsTheyHappenWithTheirValuesErrorsAndTries() {
        String id = service.submit(job());
        Page page = browser.open(replica, "/jobs/" + id);
        Stretch first = Stretch.next(worker);
        first.step(MARKUP, List.of("<b>"));
        assertThat(page.locator("#step-1 b")).hasText(MARKUP);
        assertThat(page.locator("#step-1 .returned")).hasText("[\"<b>\"]");
        assertThat(page.locator("#steps button")).hasCount(0);

        first.send(first.tried("charge", 1).put("error", MARKUP).put("retryAfter", "1h"));
        first.suspend("charge");
        assertThat(page.locator("#step-2 .error")).hasText(MARKUP);
        assertThat(page.locator("#step-2")).containsText("1 try has failed, and the next is due in");
        assertThat(page.locator("#holdup")).containsText("It waits for the next try of “charge”, due in");

        page.click("#hurry");
        Stretch second = Stretch.next(worker);
        second.send(second.tried("mail", 1).put("error", "busy"));
        second.send(second.tried("mail", 2));
        second.sleep("trial", "73h");
        second.suspend("trial");
        assertThat(page.locator("#holdup")).containsText("the sleep “trial” to end, due in 3 d, at");
        assertThat(page.locator("#steps .kind")).hasText(new String[] {"step", "step", "sleep"});
        assertThat(page.locator("#step-3")).containsText("at try 2");
        assertThat(page.locator("#timeline b")).hasText(new String[] {"Submitted", "Attempt 1", "Resumed"});
        assertThat(page.locator("#timeline .failed, #timeline .error, #error, #hurry"))
                .hasCount(0);
    }

    @Test
    void signalIsTypedWhileThePageUpdatesAndMendedAfterAMistake() {
        String id = service.submit(job());
        Stretch first = Stretch.next(worker);
        first.send(first.waiting(MARKUP, MARKUP).put("for", "7d"));
        first.suspend(MARKUP);
        Page page = browser.open(replica, "/jobs/" + id);
        assertThat(page.locator("#holdup")).containsText("the signal “" + MARKUP + "”, or its time-out");

        page.click("#signal");
        assertThat(page.locator("#sheet [name=name]")).hasValue(MARKUP);
        page.fill("#sheet textarea", "{by: ada}");
        service.signal(id, "other", 1);
        assertThat(page.locator("#step-count")).hasText("1 step, and 1 unread signal");
        page.click("#sheet .primary");
        assertThat(page.locator("#sheet .refusal")).containsText("the value is not valid JSON at line 1");
        assertThat(page.locator("#sheet textarea")).hasValue("{by: ada}");
        page.fill("#sheet textarea", "{\"by\": \"ada\"}");
        page.click("#sheet .primary");

        Stretch second = Stretch.next(worker);
        JsonNode taken = second.send(second.waiting(MARKUP, MARKUP));
        assertThat(taken.at("/value/value/by").asText()).isEqualTo("ada");
        second.succeed(1);
        assertThat(page.locator("#state")).hasText("succeeded");
        assertThat(page.locator("#step-1")).containsText("took a signal after");
        assertThat(page.locator("#signal, #steps button")).hasCount(0);
    }

    @Test
    void retryFromAStepAsksFirstAndForgetsOnlyFromThere() {
        String id = service.submit(job());
        Stretch run = Stretch.next(worker);
        run.step("reserve", 1);
        run.step(MARKUP, 2);
        run.step("pack", 3);
        run.send(run.tried("ship", 1).put("error", "no van").put("permanent", true));
        failWith(run, "ship");
        Page page = browser.open(replica, "/jobs/" + id);

        page.click("#retry-from-2");
        assertThat(page.locator("#question")).containsText("Forget “" + MARKUP + "” and the 2 steps after it");
        page.click("text=Go back");
        assertThat(service.state(id)).isEqualTo("failed");
        page.click("#retry-from-2");
        page.click("#agree");

        assertThat(page.locator("#state")).hasText("queued");
        assertThat(page.locator("#steps b")).hasText(new String[] {"reserve"});
    }

    @Test
    void childrenShowTheirStatesAndLeadBackToTheirParent() {
        String id = service.submit(job());
        Stretch run = Stretch.next(worker);
        List<String> children = IntStream.range(0, 12)
                .mapToObj(i -> run.child("part " + i, job()))
                .toList();
        run.join("all", children.toArray(String[]::new));
        run.suspend("all");
        Page page = browser.open(replica, "/jobs/" + id);
        Locator joined = page.locator("#step-13 .children li");
        assertThat(joined.first()).containsText(children.get(11));
        assertThat(joined.last()).hasText("and 2 more");

        worker.settle(succeeded(worker.next()));
        service.delete("/v1/jobs/" + children.get(1));
        assertThat(page.locator("#step-1 .state")).hasText("succeeded");
        assertThat(page.locator("#step-2 .children")).hasText(children.get(1) + " deleted");
        page.click("#step-1 a");
        assertThat(page.locator("#parent .state")).hasText("suspended");
        page.click("#parent a");
        assertThat(page.locator("#holdup")).containsText("for its child " + children.get(11));
    }

    @Test
    void longestFunctionOpensAtItsLatestStepsAndLeadsToTheFailedOne() {
        String id = service.submit(job());
        Stretch run = Stretch.next(worker);
        run.steps("before", 4321);
        run.send(run.tried(MARKUP, 1).put("error", "broke").put("permanent", true));
        run.steps("after", 5678);
        failWith(run, MARKUP);
        Page page = browser.open(replica, "/jobs/" + id);
        Locator count = page.locator("#step-count");
        assertThat(count).hasText("9,951 to 10,000 of 10,000");

        page.click("#failed-step");
        assertThat(page.locator("#sought b")).hasText(MARKUP);
        assertThat(page.locator("#steps .error")).isInViewport();
        page.locator("#step-4371").scrollIntoViewIfNeeded();
        for (int updates = 0; updates < 2; updates++) {
            page.waitForResponse(update -> update.url().contains("?step="), () -> {});
        }
        assertThat(page.locator("#step-4371")).isInViewport();
        page.click("#step-moves >> text=Earlier");
        assertThat(count).hasText("4,272 to 4,321 of 10,000");
        page.click("#step-moves >> text=First");
        assertThat(count).hasText("1 to 50 of 10,000");
        page.fill("#find-step input", "none");
        page.press("#find-step input", "Enter");
        assertThat(page.locator("#no-step")).containsText("no step called “none”");
    }

    @Test
    void largestValuesAreCutAndLeadToTheApi() {
        String id = service.submit(job());
        Stretch run = Stretch.next(worker);
        String value = "é".repeat(524_000);
        IntStream.range(0, 16).forEach(i -> run.step("s" + i, value));
        assertThat(replica.get("/jobs/" + id).expect(200).body())
                .hasSizeLessThan(50_000)
                .doesNotContain("\uFFFD");

        Page page = browser.open(replica, "/jobs/" + id);
        page.click("#value-7 summary");
        JsonNode whole =
                replica.get(page.getAttribute("#value-7 a", "href")).json().at("/items/0");

        assertThat(page.locator("#value-7 pre")).isVisible();
        assertThat(whole.get("name").asText()).isEqualTo("s6");
        assertThat(whole.get("value").asText()).isEqualTo(value);
    }

    @Test
    void tokenIsShownAndOfferedOnlyWhatItsQueuesAndScopesAllow() {
        try (Service admin = Service.on(Store.MEMORY)
                .with("sluice.token", "for-all")
                .env("SLUICE_TOKENS_SHOP_SECRET", "for-the-shop")
                .env("SLUICE_TOKENS_SHOP_SCOPES", "read,submit")
                .env("SLUICE_TOKENS_SHOP_QUEUES", "shop")
                .env("SLUICE_TOKENS_OPS_SECRET", "for-operators")
                .env("SLUICE_TOKENS_OPS_SCOPES", "read,operate")
                .start()) {
            List.of("queues/shop", "queues/payroll", "types/order", "types/salary")
                    .forEach(path -> admin.put("/v1/" + path, Map.of()).expect(200));
            String id = admin.submit(Json.job("order", 1).put("queue", "shop"));
            Stretch run = Stretch.next(new Claimer(admin, "worker", "order"));
            String hidden = run.child("pay", Json.job("salary", 1).put("queue", "payroll"));
            run.suspendUntil("go");
            String seen = Stretch.next(new Claimer(admin, "worker", "salary"))
                    .child("tell", Json.job("order", 2).put("queue", "shop"));
            Client shop = admin.withHeader("Authorization", "Bearer for-the-shop");
            Client operator = admin.withHeader("Authorization", "Bearer for-operators");

            assertThat(shop.get("/jobs/" + id).expect(200).body())
                    .contains("Send a signal", hidden)
                    .doesNotContain("Retry from here", "/jobs/" + hidden, "salary");
            assertThat(shop.get("/jobs/" + seen).expect(200).body()).doesNotContain("/jobs/" + hidden, "salary");
            assertThat(operator.get("/jobs/" + id).expect(200).body())
                    .contains("Retry from here", "/jobs/" + hidden, "salary")
                    .doesNotContain("Send a signal");
            shop.get("/jobs/" + hidden + "/signal").expect(403);
            shop.post("/jobs/" + hidden + "/signal").expect(403);
        }
    }

    private static void failWith(Stretch run, String step) {
        run.settle(Claimer.failed(run.claimed(), "a step failed")
                .put("permanent", true)
                .put("step", step));
    }

    private ObjectNode job() {
        return Json.job(queue, Map.of()).put("queue", queue);
    }
}
