package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpawnsIT extends WithWorkers {
    @Test
    void spawnedJobsJoinTheBatchAndLaterStepsWaitForThemAndTheirOwn() {
        List<String> ids = submitAll(List.of(step("split"), step("merge", "split")));

        spawn(worker.next(), work(), work());
        List<JsonNode> children = other.claimAll();
        spawn(children.get(0), work());
        finish(children.subList(1, 2));
        assertThat(service.state(ids.get(1))).isEqualTo("blocked");

        List<String> last = workOff(2);
        assertThat(last.get(1)).isEqualTo(ids.get(1));
        assertThat(ids(service.list("/v1/jobs/" + ids.get(1) + "/results")))
                .containsExactlyInAnyOrder(
                        ids.get(0), ids(children).get(0), ids(children).get(1), last.get(0));
        JsonNode batch = service.get(
                        "/v1/batches/" + children.get(0).path("batch").asText())
                .json();
        assertThat(batch.path("total").asInt()).isEqualTo(5);
        assertThat(batch.path("finished").asBoolean()).isTrue();
    }

    @Test
    void failureOfASpawnedJobCountsAsOneBeforeTheStep() {
        List<String> ids = submitAll(List.of(
                step("split"), step("merge", "split"), step("undo", "split").put("when", "failed")));
        spawn(worker.next(), work());

        other.settle(failed(other.next(), "broken").put("permanent", true));

        assertThat(service.state(ids.get(1))).isEqualTo("cancelled");
        assertThat(workOff(1)).containsExactly(ids.get(2));
    }

    @Test
    void spawnsFillAFullQueueToTwiceItsCapacityAndNoFurther() {
        configure(Map.of("capacity", 4));
        submitAll(nCopies(4, retrying(2, work())));

        for (int generation = 0; generation < 3; generation++) {
            for (JsonNode item : worker.claim(worker.waitingAsk().put("max", 100))) {
                spawn(item, retrying(2, work()), retrying(2, work()));
                assertThat(replica.count(queue, "scheduled", "queued", "running"))
                        .isBetween(generation == 0 ? 5 : 1, 8);
            }
        }

        assertThat(service.list("/v1/jobs?queue=" + queue))
                .anySatisfy(
                        job -> assertThat(job.at("/attempts/0/error").asText()).contains("spawn", queue));
    }

    @Test
    void spawnOfMoreThanAThousandIsInvalid() {
        service.submit(work());
        JsonNode item = worker.next();

        assertThat(worker.settle(succeeded(item).putPOJO("spawn", nCopies(1001, work()))))
                .isEqualTo("invalid");
        assertThat(worker.settle(succeeded(item).putPOJO("spawn", nCopies(1000, work()))))
                .isEqualTo("settled");

        assertThat(service.count(queue, "queued")).isEqualTo(1000);
    }

    @Test
    void stepWaitsForTheJobThatStandsInForASpawnedDuplicate() {
        String earlier = service.submit(work().put("unique", "part"));
        JsonNode running = worker.next();
        List<String> ids = submitAll(List.of(step("split"), step("merge", "split")));
        spawn(worker.next(), work(), work().put("unique", "part"), work().put("unique", "part"), work());
        List<String> own = workOff(2);
        assertThat(service.state(ids.get(1))).isEqualTo("blocked");

        finish(List.of(running));

        assertThat(ids(service.list("/v1/jobs/" + ids.get(1) + "/results")))
                .containsExactly(ids.get(0), own.get(0), earlier, own.get(1));
        assertThat(workOff(1)).containsExactly(ids.get(1));
    }

    @Test
    void stepWaitsForTheNewerInputThatReplacesASpawnedJob() {
        List<String> ids = submitAll(List.of(step("split"), step("merge", "split")));
        spawn(worker.next(), work().put("unique", "part"));
        worker.settle(failed(worker.next(), "busy"));

        String newer = service.submit(work().put("unique", "part").put("onDuplicate", "replace"));

        assertThat(workOff(2)).containsExactly(newer, ids.get(1));
        assertThat(ids(service.list("/v1/jobs/" + ids.get(1) + "/results"))).containsExactly(ids.get(0), newer);
    }

    @Test
    void stepWaitsOnlyForTheLastOfASpawnsInputsOfOneName() {
        service.submit(work().put("unique", "part"));
        worker.settle(failed(worker.next(), "busy").put("retryAfter", "1h"));
        List<String> ids = submitAll(List.of(step("split"), step("merge", "split")));

        spawn(
                worker.next(),
                work().put("unique", "part"),
                work().put("unique", "part").put("onDuplicate", "replace"));

        assertThat(workOff(2)).endsWith(ids.get(1));
    }

    @Test
    void retentionSparesWhatAStandInHasSpawnedWhileAStepNeedsIt() {
        configure(Map.of("retention", Map.of("succeeded", "0s")));
        service.submit(work().put("unique", "part"));
        JsonNode standIn = worker.next();
        List<String> ids =
                submitAll(List.of(step("split"), step("slow").put("delay", "1h"), step("merge", "split", "slow")));
        spawn(worker.next(), work().put("unique", "part"));
        spawn(standIn, work());
        String child = workOff(1).get(0);

        eventually().until(() -> !service.job(child).path("batch").isNull());

        assertThat(ids(service.list("/v1/jobs/" + ids.get(2) + "/results"))).contains(child);
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "keyCapacity"})
    void lackOfRoomCostsNoAttempt(String limit) {
        configure(Map.of(limit, 2));
        ObjectNode job = retrying(1, work().put("key", "k"));
        submitAll(nCopies(2, job));
        List<JsonNode> parents = worker.claimAll();
        spawn(parents.get(0), job, job, job);
        List<JsonNode> children = worker.claimAll();

        spawn(parents.get(1), job, job, job);

        finish(children);
        JsonNode again = other.next();
        assertThat(again.path("id")).isEqualTo(parents.get(1).path("id"));
        spawn(again, job, job, job);
        workOff(3);
        assertThat(service.count(queue, "succeeded")).isEqualTo(8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "keyCapacity"})
    void spawnThatCanNeverFitFailsAtOnceAndKeepsTheResult(String limit) {
        configure(Map.of(limit, 2));
        String id = service.submit(work());

        worker.settle(succeeded(worker.next()).put("result", 7).putPOJO("spawn", nCopies(5, work().put("key", "k"))));

        JsonNode parent = replica.awaitState(id, "failed");
        assertThat(parent.path("error").asText()).contains("never fit", queue);
        assertThat(parent.path("result").asInt()).isEqualTo(7);
    }

    private void spawn(JsonNode parent, ObjectNode... children) {
        assertThat(other.settle(succeeded(parent).putPOJO("spawn", List.of(children))))
                .isEqualTo("settled");
    }
}
