package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A type's figures and a schedule's runs, seen on the replica that did not do the work. */
class DashboardHistoryIT extends OnEveryStore {

    @AutoClose
    private final Browser browser = new Browser();

    private Claimer worker;

    @BeforeEach
    void declareType() {
        worker = new Claimer(service, "worker-" + queue, queue);
        service.put("/v1/types/" + queue, Map.of()).expect(200);
    }

    @AfterEach
    void deleteSchedule() {
        service.delete("/v1/schedules/" + queue);
    }

    @Test
    void typeShowsItsHourDayAndMonthAndOutlivesItsJobs() {
        service.submit(retrying(2, work()));
        worker.settle(failed(worker.next(), "busy"));
        worker.settle(succeeded(worker.next()));
        String bad = service.submit(work());
        worker.settle(failed(worker.next(), "bad").put("permanent", true));
        Pattern figures = Pattern.compile("\\s+2\\s+1\\s+1\\s+1(\\s+[\\d.]+ m?s){4}\\s*$");

        Page page = browser.open(replica, "/workers");
        page.click("#workers >> text='" + queue + "'");
        assertThat(page.locator("#stats tbody th")).hasText(new String[] {"Last hour", "Last day", "Last month"});
        assertThat(page.locator("#stats tbody tr")).containsText(new Pattern[] {figures, figures, figures});
        for (String last : List.of("Last hour", "Last month")) {
            page.click("#lookbacks >> text=" + last);
            assertThat(page.locator("#activity h2")).hasText(last);
            assertThat(page.locator("#activity path.failed")).hasAttribute("d", Pattern.compile("^M[^M]+$"));
        }
        page.click("#its-failures");
        assertThat(page.locator("#jobs tbody a.id")).hasText(new String[] {bad});
        new Claimer(service, "other", queue + "-other").claimAll();
        browser.open(replica, "/types/" + queue).click("#its-workers");
        assertThat(page.locator("#workers tbody th")).hasText(new String[] {worker.name()});

        service.post("/v1/jobs/delete", Map.of("filter", Map.of("queue", queue)))
                .expect(200);
        service.delete("/v1/types/" + queue).expect(204);
        browser.open(replica, "/types?cursor=" + queue.substring(0, queue.length() - 1));
        assertThat(page.locator("#stats tr:has-text('" + queue + "')").first()).containsText(figures);
        page.click("#stats >> text='" + queue + "'");
        assertThat(page.locator("#about")).hasText("Deleted");
    }

    @Test
    void runNowLeavesTheFailedRunInSight() {
        schedule("job", work());
        String night = run();
        worker.settle(failed(worker.next(), "disk full").put("permanent", true));
        Page page = browser.open(replica, "/schedules");
        Locator outcomes = page.locator("#schedule-" + queue + " .latest .state");
        assertThat(outcomes).hasText(new String[] {"failed"});

        page.click("#run-" + queue);
        page.click("#agree");
        assertThat(outcomes).hasText(new String[] {"queued", "failed"});

        page.click("#schedule-" + queue + " th a");
        assertThat(page.locator("#outcome-" + night + " .why")).hasText("disk full");
        page.mouse().move(0, 0);
        JsonNode again = worker.next();
        worker.settle(succeeded(again));
        assertThat(page.locator("#runs .status")).hasText(new String[] {"succeeded", "failed"});
        assertThat(page.locator("#work code")).containsText(queue);

        service.delete("/v1/jobs/" + again.get("id").asText()).expect(204);
        browser.open(replica, "/schedules");
        assertThat(outcomes).hasText(new String[] {"succeeded", "failed"});
        assertThat(page.locator("#schedule-" + queue + " .latest a")).hasAttribute("href", "/jobs/" + night);
    }

    @Test
    void batchCountsAsOneRun() {
        schedule("batch", batch(Collections.nCopies(30, work())));
        String first = run();
        worker.settleAll(worker.claimAll().stream()
                        .map(claim -> failed(claim, "no").put("permanent", true))
                        .toList())
                .expect(200);
        List<String> later = IntStream.range(0, 20).mapToObj(i -> run()).toList();

        Page page = browser.open(replica, "/schedules/" + queue);
        assertThat(page.locator("#runs tbody th")).hasCount(20);
        assertThat(page.locator("#facts a")).hasAttribute("href", "/batches/" + later.get(19));
        page.click("#older");
        assertThat(page.locator("#runs tbody th")).hasText(new String[] {first});
        assertThat(page.locator("#runs .why")).hasText("30 of its 30 jobs failed");
        service.post("/v1/jobs/cancel", Map.of("filter", Map.of("queue", queue)))
                .expect(200);
    }

    private void schedule(String kind, ObjectNode work) {
        service.put("/v1/schedules/" + queue, Map.of("cron", "@yearly", kind, work))
                .expect(200);
    }

    private String run() {
        return service.post("/v1/schedules/" + queue + "/run").expect(202).id();
    }

    private ObjectNode work() {
        return Json.job(queue, Map.of()).put("queue", queue);
    }
}
