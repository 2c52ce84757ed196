package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.statuses;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.ids;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkflowsIT extends WithWorkers {

    @Test
    void stepIsBlockedUntilThoseBeforeItHaveSucceededAndReadsTheirResults() {
        List<String> ids = submitAll(List.of(step("merge", "left", "right"), step("left"), step("right")));
        List<JsonNode> first = worker.claimAll();
        assertThat(ids(first)).containsExactlyInAnyOrder(ids.get(1), ids.get(2));

        worker.settle(succeeded(first.get(0)).put("result", 1));
        assertThat(replica.state(ids.get(0))).isEqualTo("blocked");
        assertThat(replica.count(queue, "blocked")).isEqualTo(1);
        other.settle(succeeded(first.get(1)).put("result", 2));

        assertThat(workOff(1)).containsExactly(ids.get(0));
        assertThat(replica.list("/v1/jobs/" + ids.get(0) + "/results?limit=1"))
                .extracting(
                        it -> it.path("name").asText() + " " + it.path("state").asText() + " " + it.path("result"))
                .containsExactlyInAnyOrder("left succeeded 1", "right succeeded 2");
    }

    @Test
    void fanInStartsOnceWhenItsLastStepsEndTogether() {
        for (int round = 1; round <= 10; round++) {
            submitAll(List.of(step("a"), step("b"), job("/merge").set("after", Json.parse("[\"a\",\"b\"]"))));
            List<JsonNode> claimed = worker.claimAll();

            IntStream.range(0, 2)
                    .mapToObj(turn -> either(turn)
                            .sendAsync(
                                    "POST",
                                    "/v1/claims/settle",
                                    Map.of("items", List.of(succeeded(claimed.get(turn))))))
                    .toList()
                    .forEach(reply -> assertThat(statuses(reply.join())).containsExactly("settled"));

            service.awaitCount(queue, "succeeded", 3 * round);
            assertThat(target.calls()).hasSize(round);
        }
    }

    @Test
    void retryOfAFailedStepReopensWhatItRuledOut() {
        ObjectNode batch = Json.batch(List.of(
                step("charge"),
                step("ship", "charge"),
                step("thank", "ship"),
                step("undo", "charge").put("when", "failed")));
        Reply stored = service.post("/v1/batches", batch.put("callback", target.url("/done")));
        List<String> ids = Json.strings(stored.expect(202).json().path("jobs"));

        worker.settle(failed(worker.next(), "declined").put("permanent", true));

        for (String id : ids.subList(1, 3)) {
            assertThat(replica.awaitState(id, "cancelled").path("error").asText())
                    .contains("charge");
        }
        assertThat(workOff(1)).containsExactly(ids.get(3));
        assertThat(target.awaitCalls("/done", 1)
                        .get(0)
                        .json()
                        .at("/counts/failed")
                        .asInt())
                .isEqualTo(1);

        replica.post("/v1/jobs/" + ids.get(0) + "/retry").expect(200);

        assertThat(service.state(ids.get(2))).isEqualTo("blocked");
        assertThat(workOff(3)).isEqualTo(ids.subList(0, 3));
        assertThat(target.awaitCalls("/done", 2)
                        .get(1)
                        .json()
                        .at("/counts/succeeded")
                        .asInt())
                .isEqualTo(4);
        service.awaitCount(queue, "succeeded", 6);
        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(6);
    }

    @Test
    void whenFailedAndWhenFinishedWaitUntilAllAreFinal() {
        List<String> ids = submitAll(List.of(
                step("a"),
                step("b"),
                step("undo", "a", "b").put("when", "failed"),
                step("tidy", "a", "b").put("when", "finished"),
                step("undo-b", "b").put("when", "failed")));
        List<JsonNode> claimed = worker.claimAll();

        worker.settle(failed(claimed.get(0), "broken").put("permanent", true));
        assertThat(other.claimAll()).isEmpty();
        other.settle(succeeded(claimed.get(1)));

        assertThat(workOff(2)).containsExactlyInAnyOrder(ids.get(2), ids.get(3));
        assertThat(service.state(ids.get(4))).isEqualTo("cancelled");
    }

    @Test
    void stepCancelledByHandStaysCancelled() {
        List<String> ids = submitAll(List.of(step("a"), step("b", "a"), step("c", "b")));

        replica.post("/v1/jobs/" + ids.get(1) + "/cancel").expect(200);
        worker.settle(failed(worker.next(), "broken").put("permanent", true));
        service.post("/v1/jobs/" + ids.get(0) + "/retry").expect(200);
        workOff(1);

        assertThat(service.count(queue, "cancelled")).isEqualTo(2);
        assertThat(service.job(ids.get(2)).path("error").asText()).contains("\"b\"");
    }

    @Test
    void stepsMayBeInOtherQueues() {
        String elsewhere = service.newQueue(Map.of());
        List<String> ids = submitAll(List.of(step("a"), step("b", "a").put("queue", elsewhere), step("c", "b")));

        assertThat(workOff(3)).isEqualTo(ids);
    }

    @Test
    void failureAtTheHeadOfALongChainEndsAllOfIt() {
        List<ObjectNode> chain = new ArrayList<>(List.of(step("0")));
        IntStream.range(1, 3000).forEach(link -> chain.add(step("" + link, "" + (link - 1))));
        List<String> ids = submitAll(chain);

        worker.settle(failed(worker.next(), "broken").put("permanent", true));
        assertThat(replica.count(queue, "cancelled")).isEqualTo(2999);

        replica.post("/v1/jobs/" + ids.get(0) + "/retry").expect(200);
        assertThat(service.count(queue, "blocked")).isEqualTo(2999);
    }

    @Test
    void workflowThatCouldNotFinishIsRefusedByName() {
        assertThat(refusal(step("egg", "hen"), step("hen", "egg"), step("fine")))
                .contains("cycle", "egg", "hen");
        assertThat(refusal(step("self", "self"))).contains("cycle", "self");
        assertThat(refusal(step("twin"), step("twin"))).contains("twin");
        assertThat(refusal(step("a", "ghost"))).contains("ghost");
        assertThat(refusal(step("a"), step("b", "a").put("when", "always"))).contains("when");
        assertThat(service.post("/v1/jobs", step("alone", "a")).problem(400)).contains("batch");
        assertThat(service.list("/v1/jobs?queue=" + queue)).isEmpty();
    }

    @Test
    void resultsComeInTheOrderThatTheStepsWereGiven() {
        List<String> ids = submitAll(
                List.of(step("a"), step("b"), step("c"), step("d"), step("e"), step("merge", "a", "b", "c", "d", "e")));

        assertThat(replica.list("/v1/jobs/" + ids.get(5) + "/results?limit=2"))
                .extracting(result -> result.path("name").asText())
                .containsExactly("a", "b", "c", "d", "e");
    }

    @Test
    void scheduledWorkflowSucceedsWithoutItsStepsForAFailureAlsoAfterALaterRunHasBegun() {
        String schedule = "/v1/schedules/" + queue;
        ObjectNode batch =
                Json.batch(List.of(step("work"), step("undo", "work").put("when", "failed"), step("tell", "undo")));
        service.put(schedule, Map.of("cron", "@yearly", "paused", true, "batch", batch));
        service.post(schedule + "/run").expect(202);
        JsonNode first = worker.next();
        replica.post(schedule + "/run").expect(202);
        worker.settle(failed(worker.next(), "broken").put("permanent", true));
        workOff(2);
        assertThat(service.get(schedule).json().path("lastSuccessAt").isNull()).isTrue();

        finish(List.of(first));

        assertThat(replica.get(schedule).json().path("lastSuccessAt"))
                .isEqualTo(service.job(first.path("id").asText()).path("finishedAt"));
        service.delete(schedule).expect(204);
    }

    private String refusal(ObjectNode... steps) {
        return service.post("/v1/batches", Json.batch(List.of(steps))).problem(400);
    }
}
