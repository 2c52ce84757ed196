package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Claimer.beat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a job's attempts leave on its page. */
class DashboardAttemptsIT extends OnTwoReplicas {
    private static final String MARKUP = "<script>alert(1)</script>  &amp;";

    @Test
    void logIsLiveByAttemptAndStaysText() {
        Page page = open("/jobs/" + service.submit(retrying(2, job())));
        JsonNode first = worker.next();

        worker.heartbeat(logging(beat(first), List.of(MARKUP)));
        assertThat(page.locator("#lines code")).hasText(MARKUP);
        worker.settle(failed(first, "no"));
        worker.settle(logging(succeeded(worker.next()), List.of("\u001b[32mdone\u001b[0m")));

        assertThat(page.locator("#state")).hasText("succeeded");
        assertThat(page.locator("#lines h3")).hasText(new String[] {"Attempt 1", "Attempt 2"});
        assertThat(page.locator("#lines code").allTextContents()).containsExactly(MARKUP, "done");
    }

    @Test
    void logFollowsItsEndUnlessTheReaderHasScrolledUp() {
        String id = service.submit(job());
        JsonNode claimed = worker.next();
        log(claimed, 0, 900);
        Page page = open("/jobs/" + id);
        assertThat(line(page, 899)).isInViewport();
        log(claimed, 900, 1000);
        assertThat(line(page, 999)).isInViewport();

        line(page, 500).scrollIntoViewIfNeeded();
        log(claimed, 1000, 1100);
        assertThat(line(page, 1099)).isAttached();
        assertThat(line(page, 99)).hasCount(0);
        assertThat(line(page, 500)).isInViewport();

        page.locator("#lines").evaluate("log => log.scrollTop = log.scrollHeight");
        log(claimed, 1100, 1200);
        assertThat(line(page, 1199)).isInViewport();
    }

    @Test
    void stackAndResultOfAnEarlierAttemptSaySo() {
        String id = service.submit(retrying(3, job()));
        worker.settle(failed(worker.next(), "no").put("stack", "first trace").put("result", 1));
        JsonNode second = worker.next();
        Page page = open("/jobs/" + id);
        Locator origins = page.locator(".origin");
        assertThat(origins).hasText(new String[] {"From attempt 1, not the latest", "From attempt 1, not the latest"});

        worker.settle(failed(second, "no").put("stack", "second trace").put("result", 2));
        assertThat(origins).hasText(new String[] {"From attempt 2", "From attempt 2"});

        worker.next("1s");
        assertThat(page.locator("#error")).containsText("was lost");
        assertThat(origins).hasText(new String[] {"From attempt 2, not the latest", "From attempt 2, not the latest"});
    }

    @Test
    void failedPageOfALargeFetchComesFirst() {
        List<String> urls = new ArrayList<>(Collections.nCopies(210, target.url("/")));
        urls.add(target.on("/gone", call -> call.reply(410)));
        JsonNode fetch = service.run(Json.job("fetch", Map.of("urls", urls)).put("queue", queue));

        assertThat(open("/jobs/" + fetch.get("id").asText())
                        .locator(".waterfall li")
                        .first())
                .containsText("/gone");
    }

    private void log(JsonNode claimed, int from, int to) {
        worker.heartbeat(logging(
                beat(claimed),
                IntStream.range(from, to).mapToObj(i -> "line " + i).toList()));
    }

    private static ObjectNode logging(ObjectNode item, List<String> lines) {
        return item.putPOJO(
                "log", lines.stream().map(text -> Map.of("text", text)).toList());
    }

    private static Locator line(Page page, int number) {
        return page.locator("#lines code:text-is('line " + number + "')");
    }
}
