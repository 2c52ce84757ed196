package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Store;
import dev.sluice.blackbox.harness.Target;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Finding jobs and changing many, on one replica on PostgreSQL, while things change through the other. */
class DashboardBulkIT {

    @AutoClose
    private final Browser browser = new Browser();

    @AutoClose
    private final Target target = new Target();

    private final Client service = Shared.service(Store.POSTGRES);
    private final Client replica = Shared.replica(Store.POSTGRES);
    private final String queue = service.newQueue(Map.of());

    @Test
    void retryInAFullQueueSaysThatNothingWasRetried() {
        String batch = submit(3, failing(410));
        service.awaitCount(queue, "failed", 3);
        service.put("/v1/queues/" + queue, Map.of("capacity", 1));
        service.submit(later());

        for (Map.Entry<String, String> kind :
                Map.of("/queues/", queue, "/batches/", batch).entrySet()) {
            Page page = browser.open(replica, kind.getKey() + kind.getValue());
            page.click("#retry-" + kind.getValue());
            page.click("#agree");

            assertThat(page.locator("#toast")).containsText("0 of 3 retried: the queue " + queue + " is full");
            assertThat(page.locator("#toast .succeeded")).hasCount(0);
        }
    }

    @Test
    void oneTenantsFailuresAreFoundCountedAndRetried() {
        submit(2, labelled(failing(410), "7"));
        submit(1, labelled(failing(404), "7"));
        submit(1, labelled(failing(410), "8"));
        service.awaitCount(queue, "failed", 4);
        service.post("/v1/queues/" + queue + "/pause");
        Page page = browser.open(replica, "/");

        page.fill("#find", queue + ":7");
        page.press("#find", "Enter");
        assertThat(page.locator("#jobs tbody tr")).hasCount(3);
        page.fill("[name=error]", "410");
        page.fill("[name=from]", "2020-01-01T00:00");
        page.click("#filters button");
        assertThat(page.locator("#jobs tbody tr")).hasCount(2);
        page.click("#bulk-retry");
        assertThat(page.locator("#proceed")).hasText("Retry 2 jobs");
        assertThat(service.count(queue, "failed")).isEqualTo(4);
        page.click("#proceed");

        assertThat(page.locator("#toast")).hasText("2 of 2 retried.");
        assertThat(service.count(queue, "failed")).isEqualTo(2);
    }

    @Test
    void deleteSparesWhatCameAfterTheCount() {
        submit(2, later());
        Page page = browser.open(replica, "/jobs?queue=" + queue);
        page.click("#bulk-delete");
        assertThat(page.locator("#proceed")).hasText("Delete 2 jobs");
        String spared = service.submit(later());

        page.click("#proceed");

        assertThat(page.locator("#toast")).hasText("2 of 2 deleted.");
        assertThat(page.locator("#jobs tbody th")).hasText(new String[] {spared});
        page.click("#jobs tbody th a");
        page.click("#delete");
        page.click("#agree");
        assertThat(page).hasURL(replica.url("/jobs"));
        service.get("/v1/jobs/" + spared).expect(404);
    }

    @Test
    void longChangeSaysHowFarItIsAndOutlivesItsPage() throws IOException {
        submit(3000, later());
        byte[] form = ("queue=" + queue).getBytes(UTF_8);
        var request = (HttpURLConnection)
                URI.create(replica.url("/bulk/cancel")).toURL().openConnection();
        request.setDoOutput(true);
        request.getOutputStream().write(form);

        String first = new BufferedReader(new InputStreamReader(request.getInputStream(), UTF_8))
                .lines()
                .filter(line -> line.contains("cancelled"))
                .findFirst()
                .orElseThrow();
        request.disconnect();

        assertThat(first).contains(" of 3,000 cancelled so far");
        service.awaitCount(queue, "cancelled", 3000);
    }

    @Test
    void changeWithoutAFilterOrWithAWrongOneIsRefused() {
        Client form = replica.withHeader("Content-Type", "application/x-www-form-urlencoded");

        assertThat(form.post("/bulk/delete", "key=").expect(400).body()).contains("set a filter first");
        assertThat(form.post("/bulk/delete", "queue=nope").expect(400).body()).contains("<!doctype html>", "nope");
    }

    private String submit(int times, ObjectNode job) {
        return service.post("/v1/batches", batch(Collections.nCopies(times, job)))
                .expect(202)
                .id();
    }

    private ObjectNode labelled(ObjectNode job, String tenant) {
        job.putObject("labels").put(queue, tenant);
        return job;
    }

    private ObjectNode failing(int status) {
        return httpJob(target.on("/" + status, call -> call.reply(status))).put("queue", queue);
    }

    private ObjectNode later() {
        return httpJob(target.url("/")).put("queue", queue).put("delay", "1h");
    }
}
