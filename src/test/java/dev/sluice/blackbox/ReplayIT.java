package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.loose;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReplayIT extends WithWorkers {
    @Test
    void finalJobsAreSentAgainOldestFirstWithTheirCredentials() {
        configure(Map.of("order", "key"));
        target.on("/1", call -> call.reply(404, ""));
        List<String> ids = IntStream.range(0, 3)
                .mapToObj(i -> service.run(Json.job(
                                        "http", Map.of("url", target.url("/" + i), "headers", Map.of("X-Key", "k" + i)))
                                .put("queue", queue)
                                .put("expires", "1h")
                                .putPOJO("labels", Map.of("order", "" + i)))
                        .path("id")
                        .asText())
                .toList();
        service.submit(job("/later").put("key", "other").put("delay", "1h"));

        assertFields(
                replica.post("/v1/jobs/replay", Map.of("dryRun", true, "filter", Map.of("queue", queue)))
                        .json(),
                "{changed: 0}");
        assertFields(replay(Map.of("queue", queue, "from", "24h")), "{matched: 4, changed: 3, whyLeft: null}");

        JsonNode copy = service.list("/v1/jobs?label=replayOf:" + ids.get(2)).get(0);
        assertFields(
                service.awaitFinal(copy.path("id").asText()),
                "{state: 'succeeded', expiresAt: null, labels: {order: '2', replayOf: '%s'}}".formatted(ids.get(2)));
        assertThat(target.calls())
                .extracting(call -> call.path() + call.header("X-Key"))
                .containsExactly("/0k0", "/1k1", "/2k2", "/0k0", "/1k1", "/2k2");
        assertThat(service.job(ids.get(1)).path("attempts")).hasSize(1);
    }

    @Test
    void replayStopsAtTheFirstJobWithoutRoomAndSaysWhere() {
        List<String> ids = submitAll(Collections.nCopies(700, work()));
        finish(worker.claimAll());
        configure(Map.of("capacity", 300));

        JsonNode result = replay(Map.of("queue", queue));

        assertFields(result, "{matched: 700, changed: 300}");
        assertThat(result.path("whyLeft").asText()).contains(ids.get(300), "full");
        assertThat(other.claimAll())
                .satisfies(copies -> finish(List.copyOf(copies)))
                .extracting(copy -> copy.at("/labels/replayOf").asText())
                .isEqualTo(ids.subList(0, 300));
    }

    @Test
    void copyOfAStepStandsAloneAndAUniqueNameIsStillUnique() {
        List<String> ids =
                submitAll(List.of(step("first"), step("second", "first").put("priority", 3)));
        service.submit(work().put("unique", "one"));
        workOff(3);
        service.submit(work().put("unique", "one"));

        JsonNode result = replay(Map.of("queue", queue, "state", "succeeded"));

        assertFields(result, "{matched: 3, changed: 2}");
        assertThat(result.path("whyLeft").asText()).contains("unique name");
        assertFields(
                service.list("/v1/jobs?label=replayOf:" + ids.get(1)).get(0),
                "{state: 'queued', batch: null, name: null, priority: 3}");
    }

    @Test
    void largestUploadIsCopiedToo() {
        byte[] csv = ("n\n" + "1".repeat(15).concat("\n").repeat((1 << 20) - 1)).getBytes(UTF_8);
        for (int i = 0; i < 2; i++) {
            service.awaitState(
                    service.withHeader("Content-Type", "text/csv")
                            .post("/v1/reports?queue=" + queue, csv)
                            .expect(202)
                            .id(),
                    "succeeded");
        }

        assertFields(replay(Map.of("queue", queue)), "{changed: 2}");

        assertThat(ids(service.list("/v1/jobs?queue=" + queue)))
                .hasSize(4)
                .allSatisfy(id -> assertFields(service.awaitFinal(id).path("result"), "{rowsRead: 1048575}"));
        service.post("/v1/jobs/delete", Map.of("filter", Map.of("queue", queue)))
                .expect(200);
    }

    @Test
    void emptyFilterIsRefused() {
        service.post("/v1/jobs/replay", loose("{filter: {}}")).problem(400);
        service.post("/v1/jobs/replay", loose("{filter: {unique: ''}}")).problem(400);
    }

    private JsonNode replay(Map<String, String> filter) {
        return replica.post("/v1/jobs/replay", Map.of("filter", filter))
                .expect(200)
                .json();
    }
}
