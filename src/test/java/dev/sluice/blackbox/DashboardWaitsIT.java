package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.batch;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Claimer;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the pages say of why a job waits, and of where a workflow stands. */
class DashboardWaitsIT extends OnTwoReplicas {

    @ParameterizedTest
    @CsvSource({"rate, queue", "keyRate, key"})
    void rateGivesATimeOnlyToTheJobThatIsNext(String setting, String owner) {
        configure(Map.of(setting, 0.001));
        service.submit(job().put("key", "k"));
        worker.settle(succeeded(worker.next()));
        String id = service.submit(job().put("key", "k"));
        Locator why = open("/jobs/" + id).locator("#holdup");
        assertThat(why).containsText("for its " + owner + "'s rate, due in 16 min");

        service.submit(job().put("key", "k"));

        assertThat(why).containsText("for its " + owner + "'s rate, which 2 queued jobs share. See");
    }

    @Test
    void workerOfAnotherQueueABusyOneAndASilentOneAreToldApart() {
        Claimer elsewhere = worker.named("elsewhere-" + queue);
        elsewhere.claim(elsewhere.ask().putPOJO("queues", List.of(service.newQueue(Map.of()))));
        assertThat(open("/workers").locator("main")).containsText(elsewhere.name());
        service.submit(job());
        Locator why = open("/jobs/" + service.submit(job())).locator("#holdup");
        assertThat(why).containsText("no worker serves the type " + queue + " in the queue " + queue);

        JsonNode first = worker.next();
        assertThat(why).containsText("for a free worker: 1 worker holds 1 job, and last called");

        worker.settle(succeeded(first));
        assertThat(why)
                .containsText(Pattern.compile("for a worker to ask for it: the last call of one was \\d+ s ago"));
    }

    @Test
    void blockedJobNamesTheStepThatHoldsIt() {
        JsonNode ids = submitAll(List.of(
                        job().put("name", "done"),
                        job().put("name", "<b>slow"),
                        job().put("name", "last"),
                        job().putPOJO("after", List.of("done", "<b>slow", "last"))))
                .get("jobs");
        worker.settle(succeeded(worker.next()));
        worker.next();

        Page page = open("/jobs/" + ids.get(3).asText());
        assertThat(page.locator("#holdup")).containsText("for the step “<b>slow”, which is running, and for 1 more");
        page.click("#holdup a");

        assertThat(page).hasURL(replica.url("/jobs/" + ids.get(1).asText()));
    }

    @Test
    void jobBehindADeletedOneLeadsToItsKey() {
        configure(Map.of("order", "strict"));
        String first = service.submit(job().put("key", "k"));
        String second = service.submit(job().put("key", "k"));
        worker.settle(failed(worker.next(), "no").put("permanent", true));
        Page page = open("/jobs/" + second);
        assertThat(page.locator("#holdup a")).hasAttribute("href", "/jobs/" + first);

        service.delete("/v1/jobs/" + first).expect(204);

        assertThat(page.locator("#holdup")).containsText("has failed, and is now deleted. See the key");
    }

    @Test
    void spawnedJobHangsUnderItsParentThoughAnotherStepEndedWithThat() {
        JsonNode batch = submitAll(List.of(job().put("name", "first"), job().put("name", "second")));
        List<JsonNode> both = worker.claimAll();
        worker.settleAll(List.of(succeeded(both.get(0)), succeeded(both.get(1)).putPOJO("spawn", List.of(job()))))
                .expect(200);
        String parent = both.get(1).get("id").asText();

        Page page = open("/batches/" + batch.get("id").asText());
        assertThat(page.locator(".edge")).hasCount(1);
        String place = page.locator("#step-" + parent).getAttribute("transform");
        int middle = Integer.parseInt(place.replaceAll(".* |\\)", "")) + 22;
        assertThat(page.locator(".edge").getAttribute("d")).matches("M\\d+ " + middle + "c.*");

        open("/jobs/" + parent).click("#children");
        assertThat(page.locator("#jobs tbody tr")).hasCount(1);
        page.click("#jobs a.id");
        assertThat(page.locator("#parent a")).hasText(parent);
    }

    @Test
    void longChainOpensAtItsFailedStep() {
        JsonNode batch = submitAll(IntStream.range(0, 12)
                .mapToObj(i -> i == 0
                        ? job().put("name", "s0")
                        : job().put("name", "s" + i).putPOJO("after", List.of("s" + (i - 1))))
                .toList());
        for (int i = 0; i < 10; i++) {
            worker.settle(succeeded(worker.next()));
        }
        worker.settle(failed(worker.next(), "no").put("permanent", true));

        assertThat(open("/batches/" + batch.get("id").asText()).locator(".node.failed"))
                .isInViewport();
    }
}
