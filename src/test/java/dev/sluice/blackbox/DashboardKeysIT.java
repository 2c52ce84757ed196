package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A queue's keys and retries, seen on the replica that did not do the work. */
class DashboardKeysIT extends OnEveryStore {

    @AutoClose
    private final Browser browser = new Browser();

    private Claimer worker;

    @BeforeEach
    void declareType() {
        worker = new Claimer(service, queue, queue);
        service.put("/v1/types/" + queue, Map.of()).expect(200);
    }

    @Test
    void troubledKeysComeFirstAmongThousands() {
        configure(Map.of("order", "strict", "keyCapacity", 2, "breaker", Map.of("failures", 1, "cooldown", "1h")));
        stop("z-stopped");
        service.submit(work("z-broken"));
        worker.settle(failed(worker.next(), "down"));
        service.post("/v1/queues/" + queue + "/keys/z-paused/pause").expect(200);
        for (int from = 1000; from < 3000; from += 1000) {
            submitAll(IntStream.range(from, from + 1000)
                    .mapToObj(i -> later("a-" + i))
                    .toList());
        }
        submitAll(IntStream.range(2940, 3000).mapToObj(i -> later("a-" + i)).toList());

        Page page = browser.open(replica, "/queues/" + queue);
        List<String> keys = new ArrayList<>(page.locator("#keys tbody th").allTextContents());
        assertThat(page.locator("#state .state"))
                .hasText(new String[] {"key stopped", "breaker open", "key full", "retrying", "key paused"});
        assertThat(page.locator("#keys .status"))
                .containsText(new String[] {"Stopped by a failed job", "breaker open", "full"});
        for (int more = 0; more < 2; more++) {
            page.navigate(replica.url(page.getAttribute("#older", "href")));
            keys.addAll(page.locator("#keys tbody th").allTextContents());
        }

        List<String> expected = new ArrayList<>(List.of("z-stopped", "z-broken"));
        IntStream.range(2940, 3000).forEach(i -> expected.add("a-" + i));
        expected.add("z-paused");
        IntStream.range(1000, 1087).forEach(i -> expected.add("a-" + i));
        assertThat(keys).isEqualTo(expected);

        // More keys are full than the store is asked for at once.
        configure(Map.of("order", "strict", "keyCapacity", 1));
        assertThat(browser.open(replica, "/queues/" + queue)
                        .locator("#keys tbody th")
                        .first())
                .hasText("z-stopped");
        service.post("/v1/jobs/cancel", Map.of("filter", Map.of("queue", queue)))
                .expect(200);
    }

    @Test
    void mistypedKeyIsNotInventedAndAnIdleOneIsFound() {
        service.run(job("/").put("key", "acme"));
        Page page = browser.open(replica, "/queues/" + queue);

        page.fill("[name=key]", "acne");
        page.press("[name=key]", "Enter");
        assertThat(page.locator("#none")).hasText("This queue has no job and no settings for the key “acne”.");
        assertThat(page.locator("#keys")).hasCount(0);
        replica.post("/queues/" + queue + "/keys/pause?key=acne").expect(404);

        page.fill("[name=key]", " acme ");
        page.press("[name=key]", "Enter");
        page.click("#keys .toggle");
        assertThat(page.locator("#keys .status")).hasText("paused");
    }

    @Test
    void retriesAreCountedAndListedWhetherTheyWaitOrRun() {
        String running = service.submit(retrying(3, work("a")));
        worker.settle(failed(worker.next(), "timed out"));
        JsonNode second = worker.next();
        String waiting = service.submit(work("b"));
        worker.settle(failed(worker.next(), "busy").put("retryAfter", "1h"));
        submitAll(List.of(later("c"), work("d")));

        Page page = browser.open(replica, "/queues/" + queue);
        assertThat(page.locator("#retrying .ratio")).hasText("2");
        page.click("#retrying");

        assertThat(page.locator("#jobs tbody th")).hasText(new String[] {waiting, running});
        assertThat(page.locator("#jobs .why")).hasText(new String[] {"busy", "timed out"});
        worker.settle(succeeded(second));
    }

    @Test
    void newestFailuresGoByWhenTheyFailed() {
        List<String> ids =
                submitAll(IntStream.range(0, 6).mapToObj(i -> work("k" + i)).toList());
        Map<String, JsonNode> claims = new HashMap<>();
        worker.claimAll().forEach(claim -> claims.put(claim.get("id").asText(), claim));
        for (int i = 5; i >= 0; i--) {
            worker.settle(failed(claims.get(ids.get(i)), "no").put("permanent", true));
            service.letPass(Duration.ofMillis(2));
        }

        assertThat(browser.open(replica, "/").locator("#failures a.id"))
                .containsText(ids.subList(0, 3).toArray(String[]::new));
    }

    private String stop(String key) {
        String id = service.submit(work(key));
        worker.settle(failed(worker.next(), "bad").put("permanent", true));
        return id;
    }

    private ObjectNode work(String key) {
        ObjectNode job = Json.job(queue, Map.of()).put("queue", queue).put("key", key);
        job.putObject("retry").put("backoff", "1h").put("maxBackoff", "1h");
        return job;
    }

    private ObjectNode later(String key) {
        return work(key).put("delay", "24h");
    }
}
