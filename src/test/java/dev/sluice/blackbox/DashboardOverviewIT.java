package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the overview says needs a look. It speaks of the whole service, so it has one of its own. */
class DashboardOverviewIT {

    @AutoClose
    private final Browser browser = new Browser();

    @AutoClose
    private final Target target = new Target();

    @AutoClose
    private final Service service = Service.on(Store.SQLITE).start();

    @Test
    void namesEachThingThatNeedsALookAndLinksToIt() {
        service.run(httpJob(target.url("/")));
        Page page = browser.open(service, "/");
        assertThat(page.locator("#verdict h1")).hasText("All clear");

        fill("mail", 20, 19);
        service.put("/v1/queues/hooks", Map.of());
        ObjectNode refused =
                httpJob(target.on("/busy", call -> call.reply(503))).put("queue", "hooks");
        refused.putObject("retry").put("backoff", "1h").put("maxBackoff", "1h");
        service.post("/v1/batches", batch(Collections.nCopies(3, refused))).expect(202);
        service.put("/v1/queues/gone", Map.of());
        ObjectNode homeless = httpJob(target.url("/")).put("queue", "gone").put("delay", "1h");
        service.put("/v1/schedules/often", Map.of("cron", "* * * * * *", "paused", true, "job", homeless));
        service.delete("/v1/queues/gone").expect(204);
        service.post("/schedules/often/resume").expect(200);

        assertThat(page.locator(".concerns a"))
                .hasText(new String[] {"mail is 95% full", "3 jobs of hooks wait to retry", "schedule often did not run"
                });
        assertThat(page.locator("#queue-hooks .status")).hasText("retrying");
        page.click("text=wait to retry");
        assertThat(page.locator("#jobs .why")).containsText(new String[] {"503", "503", "503"});

        IntStream.range(0, 60).forEach(i -> service.put("/v1/queues/idle-" + i, Map.of()));
        IntStream.range(0, 4).forEach(i -> fill("tight-" + i, 1, 1));
        page.click("text=Overview");
        assertThat(page.locator("#queues tbody tr")).hasCount(25);
        assertThat(page.locator("#queues tbody th")).containsText(new String[] {"hooks", "mail", "tight-3"});
        assertThat(page.locator("#more")).containsText("See all 67 queues");
        page.click("text=4 queues are full");
        assertThat(page.locator("tbody th")).hasText(new String[] {"tight-0", "tight-1", "tight-2", "tight-3"});
        page.click("nav >> text=Queues");
        page.click("#older");
        assertThat(page.locator("tbody tr")).hasCount(17);
    }

    @Test
    void pagesAndTheLogSayWhatFillsAQueueOrAKey() {
        service.put("/v1/queues/mail", Map.of("capacity", 2, "whenFull", "reject"));
        service.put("/v1/queues/hooks", Map.of("keyCapacity", 1, "whenFull", "reject", "paused", true));
        ObjectNode later = httpJob(target.url("/")).put("queue", "mail").put("delay", "720h");
        ObjectNode keyed = httpJob(target.url("/")).put("queue", "hooks").put("key", "acme");
        List.of(later, later, keyed).forEach(service::submit);
        for (int i = 0; i < 20; i++) {
            service.post("/v1/jobs", i % 2 == 0 ? later : keyed).problem(429);
        }
        String mail = "It holds 2 scheduled for later or for a retry. They keep their places";
        String acme = "It holds 1 queued while the queue is paused. Resume the queue";

        Page page = browser.open(service, "/");
        assertThat(page.locator("#causes p")).containsText(new String[] {mail, acme});
        page.click(".concerns >> text=key acme of hooks is full");
        assertThat(page.locator("#causes p")).containsText(acme);
        assertThat(browser.open(service, "/queues/mail").locator("#causes p")).containsText(mail);
        assertThat(service.log()).containsOnlyOnce(mail).containsOnlyOnce(acme);
    }

    @Test
    void batchThatFindsNoRoomNeedsALookUntilItWouldFit() {
        service.put("/v1/queues/mail", Map.of("capacity", 4, "whenFull", "reject"));
        ObjectNode later = httpJob(target.url("/")).put("queue", "mail").put("delay", "720h");
        String id = service.submit(later);
        service.post("/v1/batches", batch(Collections.nCopies(4, later))).problem(429);

        Page page = browser.open(service, "/");
        assertThat(page.locator(".concerns")).containsText("mail has no room for 4 jobs");
        assertThat(page.locator("#causes p")).containsText("It holds 1 scheduled");

        service.post("/v1/jobs/" + id + "/cancel").expect(200);
        assertThat(page.locator("#verdict h1")).hasText("All clear");
        assertThat(page.locator("#causes")).hasCount(0);
    }

    @Test
    void chartOutlivesARestart() {
        service.run(httpJob(target.url("/")));

        service.restart();

        assertThat(browser.open(service, "/").locator("#activity .legend b")).hasText(new String[] {"1", "1", "0"});
    }

    private void fill(String queue, int capacity, int jobs) {
        service.put("/v1/queues/" + queue, Map.of("capacity", capacity));
        ObjectNode later = httpJob(target.url("/")).put("queue", queue).put("delay", "1h");
        service.post("/v1/batches", batch(Collections.nCopies(jobs, later))).expect(202);
    }
}
