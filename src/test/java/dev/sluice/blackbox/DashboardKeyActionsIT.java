package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Claimer.failed;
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
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.testkit.Store;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The buttons of a queue's page do what they say, on one replica while the work goes through the other. */
class DashboardKeyActionsIT {

    @AutoClose
    private final Browser browser = new Browser();

    private final Client service = Shared.service(Store.POSTGRES);
    private final Client replica = Shared.replica(Store.POSTGRES);
    private final String queue = service.newQueue(Map.of());
    private final Claimer worker = new Claimer(service, queue, queue);

    @BeforeEach
    void declareType() {
        service.put("/v1/types/" + queue, Map.of()).expect(200);
    }

    @Test
    void stoppedKeyIsRetriedInOrderOrResumedAfterAWarning() {
        service.put("/v1/queues/" + queue, Map.of("order", "strict")).expect(200);
        String first = stop("acme");
        String second = service.submit(work("acme"));
        replica.post("/queues/" + queue + "/keys/resume?key=acme").expect(409);
        Page page = browser.open(replica, "/queues/" + queue);

        page.click("#keys button:text-is('Retry')");
        JsonNode again = worker.next();
        assertThat(again.get("id").asText()).isEqualTo(first);
        assertThat(page.locator("#keys .toggle")).hasText("Pause");
        worker.settle(failed(again, "still bad").put("permanent", true));

        page.click("#keys button:text-is('Resume')");
        assertThat(page.locator("#question")).containsText("skip its failed job " + first);
        page.click("#agree");
        assertThat(page.locator("#toast")).containsText("skipped its failed job");
        JsonNode next = worker.next();
        assertThat(next.get("id").asText()).isEqualTo(second);
        worker.settle(succeeded(next));
    }

    @Test
    void keyDoesNotLinkToItsFailedJobOnceThatIsDeleted() {
        service.put("/v1/queues/" + queue, Map.of("order", "strict")).expect(200);
        String id = stop("acme");
        Page page = browser.open(replica, "/queues/" + queue);
        assertThat(page.locator("#keys .status a")).hasAttribute("href", "/jobs/" + id);

        service.delete("/v1/jobs/" + id).expect(204);

        assertThat(page.locator("#keys .status")).hasText("Stopped by a job since deleted");
        assertThat(page.locator("#keys .status a")).hasCount(0);
        assertThat(page.locator("#keys button")).hasText(new String[] {"Resume"});
    }

    @Test
    void resumedRowUnderThePointerDoesNotSayPaused() {
        service.post("/v1/queues/" + queue + "/keys/acme/pause").expect(200);
        service.submit(work("other"));
        Page page = browser.open(replica, "/queues/" + queue);
        Locator row = page.locator("#keys tbody tr").first();

        row.locator(".toggle").click();

        assertThat(row.locator(".status")).hasText("No longer listed");
        assertThat(row.locator("button")).hasCount(0);
    }

    @Test
    void cooldownEnteredAloneIsSaved() {
        Page page = browser.open(replica, "/queues/" + queue);
        page.click("#limits-" + queue);
        page.fill("[name='breaker.cooldown']", "2m");
        page.click("#sheet .primary");

        assertThat(page.locator("#toast")).containsText("opens for 2m after 5 failures in a row");
        Json.assertFields(service.get("/v1/queues/" + queue).json(), "{breaker: {failures: 5, cooldown: '2m'}}");

        page.click("#limits-" + queue);
        assertThat(page.locator("#sheet")).isVisible();
        page.fill("[name='breaker.failures']", "");
        page.click("#sheet .primary");
        assertThat(page.locator("#toast")).hasText("Saved the limits of " + queue + ".");
        Json.assertFields(service.get("/v1/queues/" + queue).json(), "{breaker: null}");
    }

    private String stop(String key) {
        String id = service.submit(work(key));
        worker.settle(failed(worker.next(), "bad").put("permanent", true));
        return id;
    }

    private ObjectNode work(String key) {
        return Json.job(queue, Map.of()).put("queue", queue).put("key", key);
    }
}
