package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Claimer.beat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.batch;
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
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Workers, keys and workflows, seen on one replica on PostgreSQL while the work goes through the other. */
class DashboardWorkIT {

    @AutoClose
    private final Browser browser = new Browser();

    private final Client service = Shared.service(Store.POSTGRES);
    private final Client replica = Shared.replica(Store.POSTGRES);
    private final String queue = service.newQueue(Map.of());
    private final Claimer worker = new Claimer(service, "<b>" + queue, queue);

    @BeforeEach
    void declareType() {
        service.put("/v1/types/" + queue, Map.of()).expect(200);
    }

    @Test
    void jobIsFollowedFromWaitingForAWorkerToItsStackTrace() {
        ObjectNode job = job().put("priority", 7).put("unique", "once").put("expires", "1h");
        job.putObject("labels").put("order", "a&b " + queue);
        String id = service.submit(job);
        Page page = browser.open(replica, "/workers");
        page.click("text=no worker serves " + queue + ": 1 job waits");
        page.click("#job-" + id + " a.id");
        assertThat(page.locator("#holdup")).containsText("no worker serves the type " + queue);
        assertThat(page.locator("#priority, #unique")).hasText(new String[] {"7", "once"});
        assertThat(page.locator("#expires")).containsText("UTC");

        JsonNode claimed = worker.next();
        worker.heartbeat(beat(claimed).putPOJO("progress", Map.of("done", 1200, "total", 5000)));
        assertThat(page.locator("#worker")).hasText("on " + worker.name());
        assertThat(page.locator("#progress span")).hasText("1,200 of 5,000");
        page.click("#worker");
        assertThat(row(page, worker.name()).locator(".running-jobs")).hasText("1");

        worker.settle(failed(claimed, "no disk").put("permanent", true).put("stack", "Traceback\n  in <module>"));
        browser.open(replica, "/jobs/" + id);
        assertThat(page.locator("#stack code")).hasText("Traceback\n  in <module>");
        page.click("#facts >> text=order:a&b");
        assertThat(page.locator("#jobs tbody th")).hasText(new String[] {id});
    }

    @Test
    void keyIsPausedAndResumedAndItsJobsSayWhyTheyWait() {
        String key = "a/b #1 50% & \"é\"";
        worker.claimAll();
        String id = service.submit(job().put("key", key));
        Page page = browser.open(replica, "/queues/" + queue);
        assertThat(page.locator("#keys .backlog")).hasText("1");

        page.click("#keys .toggle");
        assertThat(page.locator("#keys .status")).hasText("paused");
        page.click("#keys tbody th a");
        assertThat(page.locator("#jobs .why")).hasText("Waits because its key is paused");
        service.post("/v1/queues/" + queue + "/pause");
        assertThat(page.locator("#jobs .why")).hasText("Waits because its queue is paused");
        service.post("/v1/queues/" + queue + "/resume");

        browser.open(replica, "/jobs/" + id).click("text=See the key");
        page.click("#keys .toggle");
        assertThat(worker.next().get("id").asText()).isEqualTo(id);
    }

    @Test
    void breakerIsSetInTheFormAndShowsWhenItIsOpen() {
        Page page = browser.open(replica, "/queues/" + queue);
        page.click("#limits-" + queue);
        page.fill("[name='breaker.failures']", "1");
        page.fill("[name='breaker.cooldown']", "1h");
        page.click("#sheet .primary");
        assertThat(page.locator("#sheet")).isHidden();

        service.submit(job().put("key", "acme"));
        worker.settle(failed(worker.next(), "down"));
        String held = service.submit(job().put("key", "acme"));

        assertThat(page.locator("#keys .status")).hasText("breaker open");
        assertThat(browser.open(replica, "/jobs/" + held).locator("#holdup")).containsText("whose breaker is open");
    }

    @Test
    void workflowIsDrawnLiveAndItsFailedStepIsRetried() {
        List<ObjectNode> steps = List.of(
                job().put("name", "split"),
                job().put("name", "merge").putPOJO("after", List.of("split")),
                job().put("name", "undo").putPOJO("after", List.of("merge")).put("when", "failed"));
        String id = service.post("/v1/batches", batch(steps)).expect(202).id();
        Page page = browser.open(replica, "/batches/" + id);
        Locator notes = page.locator(".node text.muted");
        assertThat(notes).hasText(new String[] {"queued", "blocked", "blocked"});
        assertThat(page.locator("#total-blocked b")).hasText("2");

        worker.settle(succeeded(worker.next()).putPOJO("spawn", List.of(job())));
        worker.settle(failed(worker.next(), "bad page").put("permanent", true));
        assertThat(notes).hasText(new String[] {"succeeded", "failed", "cancelled", "cancelled"});
        assertThat(page.locator("#state")).hasText("failed");
        page.click(".node.failed");
        assertThat(page.locator("#error")).containsText("bad page");
        page.click("#retry");

        worker.settle(succeeded(worker.next()));
        worker.settle(succeeded(worker.next()));
        page.click("#batch");
        assertThat(notes).hasText(new String[] {"succeeded", "succeeded", "succeeded", "cancelled"});
        assertThat(browser.open(replica, "/batches").locator("#batch-" + id + " .status"))
                .hasText("succeeded");
    }

    @Test
    void scheduleShowsTheFiringsThatItSkipped() {
        service.put("/v1/schedules/" + queue, Map.of("cron", "* * * * * *", "job", job()))
                .expect(200);

        Page page = browser.open(replica, "/schedules");

        assertThat(page.locator("#schedule-" + queue + " .skips")).containsText("skipped, the latest");
        service.delete("/v1/schedules/" + queue);
    }

    private ObjectNode job() {
        return Json.job(queue, Map.of()).put("queue", queue);
    }

    private static Locator row(Page page, String text) {
        return page.locator("tbody tr", new Page.LocatorOptions().setHasText(text));
    }
}
