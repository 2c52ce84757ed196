package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
            page.click("#proceed");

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
        pause();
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

    @ParameterizedTest
    @CsvSource({"retry, Retry", "cancel, Cancel", "delete, Delete"})
    void changeTakesAFilterThatIsTypedButNotApplied(String action, String button) {
        pause();
        submit(2, later().put("key", "mine"));
        String others = service.submit(later().put("key", "theirs"));
        Page page = browser.open(replica, "/jobs?queue=" + queue);

        page.fill("#filters [name=key]", "mine ");
        page.click("#bulk-" + action);
        assertThat(page.locator("#proceed")).hasText(button + " 2 jobs");
        page.click("#proceed");

        assertThat(page.locator("#toast")).containsText("2 of 2 ");
        assertThat(service.state(others)).isEqualTo("scheduled");
    }

    @ParameterizedTest
    @CsvSource({
        "/jobs?state=failed&queue=QUEUE, #bulk-delete",
        "/queues/QUEUE, #retry-QUEUE",
        "/batches/BATCH, #retry-BATCH"
    })
    void jobsThatFailWhileTheDialogIsOpenAreLeftWhateverTheirAge(String path, String button) {
        ObjectNode failsLater = failing(410).put("delay", "1h");
        JsonNode batch = service.post(
                        "/v1/batches", batch(List.of(failsLater, failing(410), failsLater, failing(410), failsLater)))
                .expect(202)
                .json();
        List<String> ids = Json.strings(batch.path("jobs"));
        List<String> uncounted = List.of(ids.get(0), ids.get(2), ids.get(4));
        UnaryOperator<String> named = text ->
                text.replace("QUEUE", queue).replace("BATCH", batch.path("id").asText());
        service.awaitCount(queue, "failed", 2);
        Page page = browser.open(replica, named.apply(path));
        page.click(named.apply(button));
        assertThat(page.locator("#proceed")).containsText(" 2 jobs");
        uncounted.forEach(id -> service.post("/v1/jobs/" + id + "/retry").expect(200));
        service.awaitCount(queue, "failed", 5);
        pause();

        page.click("#proceed");

        assertThat(page.locator("#toast")).containsText("2 of 2 ");
        assertThat(Json.ids(service.list("/v1/jobs?state=failed&queue=" + queue)))
                .containsExactlyInAnyOrderElementsOf(uncounted);
    }

    @Test
    void deleteByLabelLeavesTheCallbackOfAJobThatItDidNotCount() {
        target.on("/done", call -> call.reply(404));
        ObjectNode job = labelled(later(), "7").put("callback", target.url("/done"));
        service.submit(job);
        Page page = browser.open(replica, "/jobs?label=" + queue + ":7");
        page.click("#bulk-delete");
        assertThat(page.locator("#proceed")).hasText("Delete 1 job");
        String spared = service.submit(job);
        service.post("/v1/jobs/" + spared + "/cancel").expect(200);
        target.awaitCalls("/done", 1);

        page.click("#proceed");

        assertThat(page.locator("#toast")).hasText("1 of 1 deleted.");
        assertThat(service.list("/v1/jobs?label=callbackOf:" + spared)).hasSize(1);
    }

    @Test
    void halfTypedTimeStopsTheChange() {
        submit(1, later());
        Page page = browser.open(replica, "/jobs?queue=" + queue);
        page.locator("[name=to]").pressSequentially("01");

        page.click("#bulk-delete");

        assertThat(page.locator("#toast")).containsText("to must be");
        assertThat(page.locator("#proceed")).hasCount(0);
    }

    @Test
    void longChangeSaysHowFarItIsAndOutlivesItsPage() throws IOException {
        submit(3000, later());
        // Counted on one replica, and confirmed on the other.
        String counted = service.get("/bulk/cancel?queue=" + queue)
                .body()
                .replaceFirst("(?s).*name=\"jobs\" value=\"([^\"]*).*", "$1");
        byte[] form = ("queue=" + queue + "&jobs=" + counted).getBytes(UTF_8);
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
    void changeWithoutAFilterOrACountOrWithAWrongFilterIsRefused() {
        Client form = replica.withHeader("Content-Type", "application/x-www-form-urlencoded");

        assertThat(form.post("/bulk/delete", "key=").expect(400).body()).contains("set a filter first");
        assertThat(form.post("/bulk/delete", "queue=" + queue).expect(400).body())
                .contains("which jobs were counted");
        assertThat(form.get("/bulk/delete?queue=nope").expect(400).body()).contains("<!doctype html>", "nope");
    }

    private void pause() {
        service.post("/v1/queues/" + queue + "/pause").expect(200);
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
