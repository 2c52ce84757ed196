package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.beat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.items;
import static dev.sluice.blackbox.harness.Claimer.outcome;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.time;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UniqueIT extends WithWorkers {

    @Test
    void submitsAtOnceMakeOneJob() {
        List<Reply> replies = postAtOnce(50, "/v1/jobs", unique(1));

        assertThat(replies.stream().map(reply -> reply.expect(202).id()).distinct())
                .hasSize(1);
        assertThat(service.count(queue, "queued")).isEqualTo(1);
    }

    @Test
    void nameIsTakenUntilItsJobIsFinalEvenInAFullQueue() {
        configure(Map.of("capacity", 1, "whenFull", "reject"));
        String first = service.submit(unique(1));
        assertThat(replica.submit(unique(2))).isEqualTo(first);
        JsonNode item = worker.next();
        assertThat(replica.submit(unique(3))).isEqualTo(first);

        finish(List.of(item));

        assertThat(item.path("input").asInt()).isEqualTo(1);
        assertThat(replica.submit(unique(4))).isNotEqualTo(first);
    }

    @Test
    void nameIsPerQueue() {
        String elsewhere = service.submit(unique(1).put("queue", service.newQueue(Map.of())));

        assertThat(service.submit(unique(1))).isNotEqualTo(elsewhere);
    }

    @Test
    void duplicatesInOneBatchAreOneJob() {
        List<String> ids = submitAll(List.of(unique(1), unique(2), work()));

        assertThat(ids.get(1)).isEqualTo(ids.get(0));
        assertThat(service.count(queue, "queued")).isEqualTo(2);
    }

    @Test
    void replaceWithADelayIsADebounce() {
        String id = service.submit(replacing(1).put("delay", "1h"));

        JsonNode later = replica.post("/v1/jobs", replacing(2).put("delay", "2h"))
                .expect(202)
                .json();
        assertThat(later.path("id").asText()).isEqualTo(id);
        assertThat(time(later, "/runAt")).isAfter(Instant.now().plus(Duration.ofMinutes(110)));
        service.submit(replacing(3).put("delay", "50ms"));

        JsonNode item = other.next();
        assertThat(item.path("id").asText()).isEqualTo(id);
        assertThat(item.path("input").asInt()).isEqualTo(3);
        finish(List.of(item));
    }

    @Test
    void replaceOfAStartedJobStoresOneMore() {
        String first = service.submit(replacing(1));
        JsonNode running = worker.next();

        String second = replica.submit(replacing(2));

        assertThat(second).isNotEqualTo(first);
        assertThat(service.submit(replacing(3))).isEqualTo(second);
        finish(List.of(running));
        assertThat(replica.submit(unique(4))).isEqualTo(second);
        assertThat(service.job(first).path("input").asInt()).isEqualTo(1);
        assertThat(service.job(second).path("input").asInt()).isEqualTo(3);
    }

    @Test
    void replaceThatRacesTheClaimNeverLosesTheNewestInput() {
        for (int round = 0; round < 20; round++) {
            service.submit(replacing(0));
            CompletableFuture<Reply> claim = replica.sendAsync("POST", "/v1/claims", other.waitingAsk());
            service.submit(replacing(1));

            List<JsonNode> claimed = new ArrayList<>(items(claim.join()));
            finish(claimed);
            List<JsonNode> released = worker.claimAll();
            claimed.addAll(released);
            assertThat(claimed.stream().map(item -> item.path("input").asInt()).toList())
                    .isIn(List.of(1), List.of(0, 1));
            if (!released.isEmpty()) {
                finish(released);
            }
        }
    }

    @Test
    void newerInputCancelsAnOlderOneThatWaitsForItsRetry() {
        String first = service.submit(replacing(1));
        JsonNode item = worker.next();
        worker.heartbeat(beat(item).put("checkpoint", "half of 1"));
        worker.settle(failed(item, "busy"));

        String second = replica.submit(replacing(2));

        assertThat(service.awaitState(first, "cancelled").path("error").asText())
                .contains("replaced", second);
        JsonNode newer = other.next();
        assertThat(newer.path("input").asInt()).isEqualTo(2);
        assertThat(newer.path("checkpoint").isNull()).isTrue();
        finish(List.of(newer));
        assertThat(retry(first).problem(409)).contains("replaced", second);
    }

    @Test
    void newerInputStartsWhenTheRunningOneHasEndedInAnyWay() {
        for (String outcome : List.of("succeeded", "failed", "released")) {
            String first = service.submit(replacing(1));
            JsonNode running = worker.next();
            String second = replica.submit(replacing(2).put("key", "another"));
            assertThat(service.state(second)).isEqualTo("blocked");
            assertThat(other.claimAll()).isEmpty();

            assertThat(worker.settle(outcome.equals("failed") ? failed(running, "busy") : outcome(running, outcome)))
                    .isEqualTo("settled");

            assertThat(workOff(1)).containsExactly(second);
            assertThat(service.state(first)).isEqualTo(outcome.equals("succeeded") ? outcome : "cancelled");
        }
    }

    @Test
    void failedInputThatWasReplacedIsNotRetriedEvenWhenTheNewerJobIsGone() {
        String first = failedForGood(replacing(1));
        String second = replica.submit(replacing(2));
        workOff(1);
        service.delete("/v1/jobs/" + second).expect(204);

        assertThat(retry(first).problem(409)).contains("replaced");
    }

    @Test
    void bulkRetryReopensTheNewestOfANameAndSaysWhyNotTheRest() {
        List<String> ids = IntStream.range(0, 4)
                .mapToObj(input -> failedForGood(unique(input)))
                .toList();

        JsonNode result = replica.post("/v1/jobs/retry", Map.of("filter", Map.of("queue", queue)))
                .expect(200)
                .json();

        assertThat(result.path("changed").asInt()).isOne();
        assertThat(result.path("whyLeft").asText()).contains("unique", ids.get(3));
        assertThat(retry(ids.get(0)).problem(409)).contains("unique", ids.get(3));
        assertThat(workOff(1)).containsExactly(ids.get(3));
        retry(ids.get(0)).expect(200);
    }

    @Test
    void noneOfManyFailedInputsIsRetriedOnceReplaced() {
        IntStream.range(0, 18).forEach(input -> failedForGood(unique(input)));
        replica.submit(replacing(18));
        workOff(1);

        service.post("/v1/queues/" + queue + "/retry").expect(200);

        assertThat(service.count(queue, "failed")).isEqualTo(18);
    }

    @Test
    void replacementTakesThePlaceOfAJobThatWaitsForItsRetry() {
        configure(Map.of("capacity", 1, "keyCapacity", 1, "whenFull", "reject"));
        service.submit(replacing(1).put("key", "k"));
        worker.settle(failed(worker.next(), "busy").put("retryAfter", "1h"));

        String second = replica.submit(replacing(2).put("key", "k"));

        assertThat(workOff(1)).containsExactly(second);
    }

    @Test
    void replacedJobDoesNotStopAStrictKey() {
        configure(Map.of("order", "strict"));
        failedForGood(replacing(1).put("key", "k"));
        replica.submit(replacing(2).put("key", "k"));
        JsonNode second = worker.next();
        String third = replica.submit(replacing(3).put("key", "k"));

        worker.settle(failed(second, "hopeless").put("permanent", true));

        assertThat(workOff(1)).containsExactly(third);
    }

    @Test
    void replacedJobStandsInForNoSubmit() {
        service.submit(replacing(1));
        JsonNode running = worker.next();
        service.post("/v1/jobs/" + service.submit(replacing(2)) + "/cancel").expect(200);

        String third = replica.submit(unique(3));
        worker.settle(outcome(running, "released"));

        assertThat(workOff(1)).containsExactly(third);
    }

    @Test
    void jobSpawnsItsNextRunUnderItsOwnName() {
        service.submit(unique(1));

        worker.settle(succeeded(worker.next()).putPOJO("spawn", List.of(unique(2), unique(3))));

        List<JsonNode> next = other.claimAll();
        assertThat(next).extracting(item -> item.path("input").asInt()).containsExactly(2);
        finish(next);
    }

    @Test
    void wrongUniqueIsRefusedByName() {
        assertThat(service.post("/v1/jobs", unique(1).put("unique", "")).problem(400))
                .contains("unique");
        assertThat(service.post("/v1/jobs", unique(1).put("onDuplicate", "drop"))
                        .problem(400))
                .contains("onDuplicate");
        assertThat(service.post("/v1/jobs", work().put("onDuplicate", "replace"))
                        .problem(400))
                .contains("unique");
    }

    private String failedForGood(ObjectNode job) {
        String id = service.submit(job);
        worker.settle(failed(worker.next(), "hopeless").put("permanent", true));
        return id;
    }

    private Reply retry(String id) {
        return replica.post("/v1/jobs/" + id + "/retry");
    }

    private ObjectNode unique(int input) {
        return work().put("unique", "index café/7").put("input", input);
    }

    private ObjectNode replacing(int input) {
        return unique(input).put("onDuplicate", "replace");
    }
}
