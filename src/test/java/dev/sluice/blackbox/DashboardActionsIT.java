package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Mouse;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Buttons and forms, on one replica on PostgreSQL, while things change through the other. */
class DashboardActionsIT {

    @AutoClose
    private final Browser browser = new Browser();

    @AutoClose
    private final Target target = new Target();

    private final Client service = Shared.service(Store.POSTGRES);
    private final Client replica = Shared.replica(Store.POSTGRES);
    private final String queue = service.newQueue(Map.of("capacity", 30));

    @Test
    void doubleClickOnPausePausesEvenIfItIsSlow() {
        Page page = browser.open(replica, "/queues/" + queue);

        page.click("#pause-" + queue);
        assertThat(page.locator("#pause-" + queue)).hasText("Resume");
        page.mouse().down(new Mouse.DownOptions().setClickCount(2));
        page.mouse().up(new Mouse.UpOptions().setClickCount(2));

        service.letPass(Duration.ofMillis(200));
        assertThat(settings().get("paused").asBoolean()).isTrue();
    }

    @Test
    void formWhoseAnswerWasLostStoresOneJob() {
        Page page = browser.open(replica, "/jobs");
        page.click("#new");
        page.fill("#sheet textarea", job("/").toString());
        page.route(
                "**/jobs",
                route -> {
                    route.fetch();
                    route.abort();
                },
                new Page.RouteOptions().setTimes(1));
        page.click("#sheet .primary");
        assertThat(page.locator("#sheet .refusal")).containsText("may or may not have been done");

        page.reload();
        page.click("#new");
        page.click("#sheet .primary");

        assertThat(page.locator("#state")).hasText("succeeded");
        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(1);
    }

    @Test
    void whatWasTypedOutlivesClosingTheFormAndChangingTheTab() {
        Page page = browser.open(replica, "/jobs");
        page.click("#new");
        page.fill("#sheet textarea", "half a job");
        page.keyboard().press("Escape");
        page.fill("[name=key]", "half a key");

        page.click("#states >> text=failed");
        assertThat(page).hasURL(replica.url("/jobs?state=failed&key=half+a+key"));
        page.click("#new");

        assertThat(page.locator("#sheet textarea")).hasValue("half a job");
    }

    @Test
    void limitsFormChangesOnlyWhatWasEdited() {
        Page page = browser.open(replica, "/queues/" + queue);
        page.click("#limits-" + queue);
        page.fill("[name=keyConcurrency]", "0");
        page.click("#sheet .primary");
        assertThat(page.locator("#sheet .refusal")).containsText("Key concurrency must be from 1 to 2,147,483,647");

        service.put("/v1/queues/" + queue, Map.of("capacity", 77, "rate", 3));
        page.fill("[name=keyConcurrency]", "20,000");
        page.click("#sheet .primary");

        assertThat(page.locator("#sheet")).isHidden();
        assertThat(List.of("capacity", "rate", "keyConcurrency"))
                .map(field -> settings().get(field).asInt())
                .containsExactly(77, 3, 20_000);
    }

    @Test
    void limitsFormBringsNoDeletedQueueBack() {
        Page page = browser.open(replica, "/queues?name=" + queue);
        page.click("#limits-" + queue);
        page.fill("[name=capacity]", "5");
        service.delete("/v1/queues/" + queue).expect(204);

        page.click("#sheet .primary");

        assertThat(page.locator("#sheet .refusal")).containsText(queue);
        service.get("/v1/queues/" + queue).expect(404);
    }

    @Test
    void cancelThatComesTooLateSaysSo() {
        Gate gate = target.hold("/");
        String id = service.submit(job("/"));
        Page page = browser.open(replica, "/jobs/" + id);
        page.click("#cancel");

        gate.open();
        assertThat(page.locator("#state")).hasText("succeeded");
        page.click("#agree");

        assertThat(page.locator("#toast")).containsText("the job has already succeeded");
    }

    @Test
    void cancelOfABatchSaysHowManyItCancelled() {
        target.on("/gone", call -> call.reply(410));
        String id = service.post("/v1/batches", batch(List.of(job("/gone"), job("/").put("delay", "1h"))))
                .id();
        service.awaitCount(queue, "failed", 1);
        Page page = browser.open(replica, "/batches");

        page.click("#cancel-" + id);
        page.click("#agree");

        assertThat(page.locator("#toast")).hasText("Cancelled 1 job.");
        assertThat(page.locator("#batch-" + id + " .status")).hasText("cancelled");
    }

    @Test
    void retryOfOneJobWaitsForRoomAndThenSaysThatThereIsNone() {
        target.on("/gone", call -> call.reply(410));
        String id = service.run(job("/gone")).get("id").asText();
        service.put("/v1/queues/" + queue, Map.of("capacity", 1, "maxWait", "6s"));
        service.submit(job("/").put("delay", "1h"));
        Page page = browser.open(replica, "/jobs/" + id);

        page.click("#retry");

        assertThat(page.locator("#toast")).containsText("the queue " + queue + " is full");
        assertThat(page.locator("#outage")).isHidden();
    }

    private ObjectNode job(String path) {
        return httpJob(target.url(path)).put("queue", queue);
    }

    private JsonNode settings() {
        return service.get("/v1/queues/" + queue).json();
    }
}
