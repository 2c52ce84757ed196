package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Gate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a delete means for the steps after a job, and for its callbacks. */
class DeletesIT extends WithWorkers {
    @Test
    void stepDoesNotRunWithoutAnOutcomeThatWasDeleted() {
        List<String> ids = submitAll(List.of(
                step("left"),
                step("right"),
                step("merge", "left", "right"),
                step("tidy", "left").put("when", "finished").put("delay", "1h")));
        workOff(1);

        assertThat(bulk("delete", Map.of("queue", queue, "state", "succeeded"))).isOne();

        workOff(1);
        for (String step : ids.subList(2, 4)) {
            assertThat(replica.awaitState(step, "cancelled").path("error").asText())
                    .contains("\"left\"", "deleted");
            assertThat(service.post("/v1/jobs/" + step + "/retry").problem(409)).contains("deleted");
        }
    }

    @Test
    void stepDoesNotRunAfterOneThatWasDeletedWhileItWaited() {
        List<String> ids = submitAll(List.of(step("part"), step("tidy", "part").put("when", "finished")));

        replica.delete("/v1/jobs/" + ids.get(0)).expect(204);

        assertThat(service.awaitState(ids.get(1), "cancelled").path("error").asText())
                .contains("\"part\"", "deleted");
    }

    @Test
    void strictRetryReopensNoStepInADeletedQueue() {
        configure(Map.of("order", "strict"));
        String gone = service.newQueue(Map.of());
        List<String> ids = submitAll(
                List.of(step("first").put("key", "k"), step("then", "first").put("queue", gone)));
        worker.settle(failed(worker.next(), "broken").put("permanent", true));
        service.delete("/v1/queues/" + gone).expect(204);

        assertThat(replica.post("/v1/jobs/" + ids.get(0) + "/retry").problem(400))
                .contains(gone);
    }

    @Test
    void runningStepIsToldThatAnOutcomeWasDeletedAndIsNotTriedAgain() {
        List<String> ids = submitAll(List.of(step("part"), step("merge", "part")));
        workOff(1);
        JsonNode merge = worker.next();

        replica.delete("/v1/jobs/" + ids.get(0)).expect(204);

        assertThat(service.get("/v1/jobs/" + ids.get(1) + "/results").problem(409))
                .contains("\"part\"", "deleted");
        worker.settle(failed(merge, "no results"));
        assertThat(replica.awaitState(ids.get(1), "cancelled").path("error").asText())
                .contains("deleted");
    }

    @Test
    void batchWhoseFailedStepIsDeletedHasNotSucceeded() {
        List<String> ids = submitAll(List.of(step("good"), step("bad")));
        workOff(1);
        JsonNode bad = worker.next();
        worker.settle(failed(bad, "broken").put("permanent", true));

        replica.delete("/v1/jobs/" + ids.get(1)).expect(204);

        assertThat(service.get("/batches/" + bad.path("batch").asText())
                        .expect(200)
                        .body())
                .containsPattern("id=\"state\".{0,300}?cancelled");
    }

    @Test
    void erasingByLabelTakesTheCallbacksToo() {
        Gate gate = target.hold("/done");
        ObjectNode job = work().put("callback", target.url("/done")).putPOJO("labels", Map.of("customer", queue));
        service.submit(job);
        workOff(1);
        service.submit(job.put("delay", "1h"));
        String others = service.submit(work().put("callback", target.url("/other")));
        workOff(1);

        assertThat(bulk("cancel", Map.of("label", "customer:" + queue))).isOne();
        target.awaitCalls("/done", 2);
        assertThat(bulk("delete", Map.of("label", "customer:" + queue))).isEqualTo(2);

        assertThat(service.list("/v1/jobs?queue=" + queue))
                .extracting(left ->
                        left.at("/labels/callbackOf").asText(left.path("id").asText()))
                .containsExactly(others, others);
        gate.open();
    }

    @Test
    void erasingByLabelFindsACallbackThatHasOutlivedItsJob() {
        configure(Map.of("retention", Map.of("succeeded", "0s")));
        target.on("/done", call -> call.reply(404));
        String id = service.submit(
                work().put("callback", target.url("/done")).putPOJO("labels", Map.of("customer", queue)));
        workOff(1);
        eventually().until(() -> service.get("/v1/jobs/" + id).status() == 404);
        service.awaitCount(queue, "failed", 1);

        bulk("delete", Map.of("label", "customer:" + queue));

        assertThat(service.list("/v1/jobs?queue=" + queue)).isEmpty();
    }

    private int bulk(String action, Map<String, String> filter) {
        return replica.post("/v1/jobs/" + action, Map.of("filter", filter))
                .expect(200)
                .json()
                .path("changed")
                .asInt();
    }
}
