package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.beat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.items;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.loose;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A job's log, as a worker writes it through the protocol. */
class LogsIT extends WithWorkers {
    @Test
    void linesOfAllAttemptsAreListedOldestFirst() {
        String id = service.submit(retrying(2, work()));
        JsonNode first = worker.next();
        other.heartbeat(logging(beat(first), 1, "one", "two\nlines <b>é\u0000"));
        worker.settle(logging(failed(first, "no"), 3, "three"));
        other.settle(logging(succeeded(other.next()), 1, "again"));

        List<JsonNode> lines = replica.list("/v1/jobs/" + id + "/logs?limit=3");

        assertThat(lines)
                .extracting(
                        line -> line.path("attempt") + " " + line.path("text").asText())
                .containsExactly("1 one", "1 two\nlines <b>é\u0000", "1 three", "2 again");
        assertThat(lines.get(0).fieldNames()).toIterable().containsExactly("at", "attempt", "text");
        assertThat(lines).extracting(line -> Json.time(line, "/at")).isSorted();
    }

    @Test
    void lineThatIsSentAgainIsKeptOnce() {
        String id = service.submit(work());
        JsonNode claimed = worker.next();
        worker.heartbeat(logging(beat(claimed), 1, "a", "b"));
        other.settle(logging(succeeded(claimed), 2, "b", "c"));
        worker.settle(logging(succeeded(claimed), 2, "b", "c"));
        worker.heartbeat(logging(beat(claimed), 1, "a", "b"));

        assertThat(texts(id)).containsExactly("a", "b", "c");
    }

    @Test
    void lastThousandLinesAreKept() {
        String id = service.submit(work());
        JsonNode claimed = worker.next();
        for (int first : List.of(1, 701, 1401)) {
            other.heartbeat(logging(beat(claimed), first, numbers(first, first + 699)));
        }
        assertThat(texts(id)).containsExactly(numbers(1101, 2100));

        worker.settle(logging(succeeded(claimed), 5001, numbers(5001, 6500)));
        assertThat(texts(id)).containsExactly(numbers(5501, 6500));
    }

    @Test
    void longLinesAreCutAndKeptUpTo256KiB() {
        String id = service.submit(work());
        JsonNode claimed = worker.next();
        for (int line = 1; line <= 20; line++) {
            worker.heartbeat(
                    logging(beat(claimed), line, Character.toString('à' + line).repeat(20_000)));
        }
        finish(List.of(claimed));

        // Each has 16,384 letters of two bytes.
        assertThat(texts(id))
                .hasSize(8)
                .last()
                .isEqualTo(Character.toString('à' + 20).repeat(16_384));
    }

    @Test
    void lastWordsOfACancelledAttemptAreKeptButNotThoseOfAnEarlierOne() {
        String id = service.submit(work());
        JsonNode first = worker.next();
        service.post("/v1/jobs/" + id + "/cancel").expect(200);
        assertThat(other.heartbeat(logging(beat(first), 1, "giving up"))).isEqualTo("cancelled");
        service.post("/v1/jobs/" + id + "/retry").expect(200);
        JsonNode second = worker.next();
        other.heartbeat(logging(beat(first), 2, "still here"));
        finish(List.of(second));

        assertThat(texts(id)).containsExactly("giving up");
    }

    @Test
    void credentialsAreMaskedAndAWrongClockIsMended() {
        String id = service.submit(work());
        worker.settle(succeeded(worker.next()).set("log", loose("""
            [{text: 'GET https://ann:hunter2@example.com/?token=hunter2', at: '2001-01-01T00:00:00Z'},
             {text: 'later', at: '2999-01-01T00:00:00Z'}]""")));

        List<JsonNode> lines = service.list("/v1/jobs/" + id + "/logs");
        JsonNode attempt = service.job(id).at("/attempts/0");

        assertThat(texts(id)).containsExactly("GET https://ann:***@example.com/?token=***", "later");
        assertThat(lines)
                .extracting(line -> line.path("at"))
                .containsExactly(attempt.path("startedAt"), attempt.path("endedAt"));
    }

    @Test
    void mistakeNamesItsLine() {
        service.submit(work());
        JsonNode claimed = worker.next();
        ObjectNode wrong = beat(claimed).set("log", loose("[{text: 'a'}, {number: 2}]"));

        assertThat(service.post("/v1/claims/heartbeat", Map.of("items", List.of(wrong)))
                        .problem(400))
                .contains("log[1]", "text");
        service.get("/v1/jobs/unknown/logs").problem(404);
        finish(List.of(claimed));
    }

    /** Adds these lines to a heartbeat or an outcome. */
    static ObjectNode logging(ObjectNode item, int first, String... texts) {
        ArrayNode log = item.putArray("log");
        for (int i = 0; i < texts.length; i++) {
            log.addObject().put("number", first + i).put("text", texts[i]);
        }
        return item;
    }

    private List<String> texts(String id) {
        return items(replica.get("/v1/jobs/" + id + "/logs")).stream()
                .map(line -> line.path("text").asText())
                .toList();
    }

    private static String[] numbers(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(Integer::toString).toArray(String[]::new);
    }
}
