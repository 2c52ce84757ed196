package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.outcome;
import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Stretch;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Suspended and postponed jobs on the pages of queues, lists and batches, where they are no trouble. */
class DashboardSuspendedIT {

    @AutoClose
    private final Browser browser = new Browser();

    private final Client service = Shared.service(Store.SQLITE);
    private final String queue = service.newQueue(Map.of("capacity", 3, "suspendedCapacity", 5, "order", "key"));
    private final Claimer worker = new Claimer(service, "worker", queue);

    @BeforeEach
    void declareType() {
        service.put("/v1/types/" + queue, Map.of()).expect(200);
    }

    @Test
    void suspendedJobsFillOnlyTheirOwnCapacity() {
        Page page = browser.open(service, "/queues/" + queue);
        for (int i = 0; i < 3; i++) {
            suspend(job());
        }
        assertThat(page.locator("#load .ratio")).containsText(new String[] {"0 / 3", "3 / 5"});
        assertThat(page.locator("#state")).hasText("suspended");
        suspend(job());
        assertThat(page.locator("#state")).hasText("nearly full");
        suspend(job());
        assertThat(page.locator("#causes")).containsText("suspendedCapacity of 5");
        assertThat(page.locator("#state")).hasText("full");

        page.click("#total-suspended");
        assertThat(page.locator("#states [aria-current]")).hasText("suspended");
        assertThat(page.locator("#jobs .why").first()).hasText("Waits for the signal “go”");
    }

    @Test
    void limitsFormKeepsAndChangesTheSuspendedCapacity() {
        Page page = browser.open(service, "/queues/" + queue);

        save(page, "capacity", "4");
        assertThat(setting("suspendedCapacity")).isEqualTo("5");
        save(page, "suspendedCapacity", "2,000");
        assertThat(setting("suspendedCapacity")).isEqualTo("2000");
    }

    @Test
    void jobBehindASuspendedOneSaysSoAndIsNoStall() {
        String first = suspend(job().put("key", "acme"));
        String second = service.submit(job().put("key", "acme"));

        Page page = browser.open(service, "/jobs/" + second);
        assertThat(page.locator("#holdup")).containsText("an earlier job of its key, which is suspended");
        page.click("text=See that job");
        assertThat(page.locator("#heading .id")).hasText(first);
        assertThat(browser.open(service, "/queues/" + queue).locator("#keys .status"))
                .hasText("1 suspended");
        assertThat(setting("oldestQueuedAt")).isEqualTo("null");
        eventually()
                .untilAsserted(() -> assertThat(service.get("/q/metrics").body())
                        .contains(
                                "sluice_jobs{queue=\"" + queue + "\",state=\"queued\"} 1",
                                "sluice_jobs{queue=\"" + queue + "\",state=\"suspended\"} 1",
                                "sluice_queue_oldest_waiting_seconds{queue=\"" + queue + "\"} 0.0\n"));

        String other = service.submit(job().put("key", "other"));
        assertThat(setting("oldestQueuedAt"))
                .isEqualTo(service.job(other).get("createdAt").asText());
    }

    @Test
    void postponedJobLooksLikeNoFailureEvenAfterOne() {
        ObjectNode job = job();
        job.putObject("retry").put("attempts", 3).put("backoff", "1ms");
        String id = service.submit(job);
        worker.settle(failed(worker.next(), "down"));
        worker.settle(outcome(worker.next(), "released").put("delay", "0s"));
        worker.settle(outcome(worker.next(), "released").put("delay", "1h"));

        Page page = browser.open(service, "/jobs/" + id);
        assertThat(page.locator("#holdup")).containsText("because its handler has postponed it");
        assertThat(page.locator("#timeline b"))
                .hasText(new String[] {"Submitted", "Attempt 1", "Attempt 2", "Resumed", "To resume"});
        assertThat(page.locator("#attempt-3")).containsText("postponed after");
        assertThat(page.locator("#timeline .failed")).hasCount(1);
        assertThat(page.locator("#error")).hasCount(0);
        assertThat(browser.open(service, "/jobs?queue=" + queue).locator("td.attempts"))
                .hasText("2");
        assertThat(browser.open(service, "/queues/" + queue).locator("#state")).hasText("scheduled");
    }

    @Test
    void workflowShowsItsSuspendedStep() {
        List<ObjectNode> steps = List.of(job().put("name", "ask"), job().putPOJO("after", List.of("ask")));
        String id = service.post("/v1/batches", batch(steps)).expect(202).id();
        Stretch.next(worker).suspendUntil("go");

        Page page = browser.open(service, "/batches/" + id);

        assertThat(page.locator(".node text.muted")).hasText(new String[] {"suspended", "blocked"});
        assertThat(page.locator("#state")).hasText("suspended");
        assertThat(page.locator("#total-suspended b")).hasText("1");
    }

    private String suspend(ObjectNode job) {
        String id = service.submit(job);
        Stretch.next(worker).suspendUntil("go");
        return id;
    }

    private void save(Page page, String limit, String value) {
        page.click("#limits-" + queue);
        page.fill("[name=" + limit + "]", value);
        page.click("#sheet .primary");
        assertThat(page.locator("#sheet")).isHidden();
    }

    private String setting(String name) {
        return service.get("/v1/queues/" + queue).json().required(name).asText();
    }

    private ObjectNode job() {
        return Json.job(queue, Map.of()).put("queue", queue);
    }
}
