package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.retrying;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OrderIT extends WithWorkers {

    @Test
    void retriesKeepAKeysEventsInOrder() {
        configure(Map.of("order", "key"));
        target.on("/2", call -> call.reply(call.number() <= 2 ? 503 : 200));

        for (int event = 0; event < 6; event++) {
            either(event).submit(retrying(5, job("/" + event)).put("priority", event));
        }

        service.awaitCount(queue, "succeeded", 6);
        assertThat(target.calls())
                .extracting(Call::path)
                .containsExactly("/0", "/1", "/2", "/2", "/2", "/3", "/4", "/5");
    }

    @Test
    void keyRunsOneJobAtATimeAndOtherKeysDoNotWait() {
        configure(Map.of("order", "key"));
        List<String> ids = submitAll(List.of(of("a"), of("a").put("priority", 10), of("b"), work(), work()));

        List<JsonNode> first = worker.claimAll();

        assertThat(ids(first)).containsExactlyInAnyOrder(ids.get(0), ids.get(2), ids.get(3), ids.get(4));
        assertThat(other.claimAll()).isEmpty();
        finish(first);
        assertThat(workOff(1)).containsExactly(ids.get(1));
    }

    @Test
    void jobThatWaitsForItsTimeHoldsTheRestUntilItIsCancelled() {
        configure(Map.of("order", "key"));
        List<String> ids = submitAll(List.of(of("a").put("delay", "1h"), of("a"), of("a")));
        assertThat(other.claimAll()).isEmpty();

        service.post("/v1/jobs/" + ids.get(0) + "/cancel").expect(200);

        assertThat(workOff(2)).isEqualTo(ids.subList(1, 3));
    }

    @Test
    void orderHoldsBetweenSluicesOwnJobsAndWorkers() {
        configure(Map.of("order", "key"));
        submitAll(List.of(of("a"), job("/second").put("key", "a"), of("a")));
        JsonNode first = worker.next();
        service.letPass(Duration.ofMillis(100));
        assertThat(target.calls()).isEmpty();

        finish(List.of(first));
        JsonNode third = other.next();

        assertThat(service.count(queue, "succeeded")).isEqualTo(2);
        finish(List.of(third));
    }

    @Test
    void finalFailureLetsTheKeyGoOnUnlessTheOrderIsStrict() {
        configure(Map.of("order", "key"));
        List<String> ids = submitAll(nCopies(2, of("a")));

        failForGood();

        assertThat(workOff(1)).containsExactly(ids.get(1));
    }

    @Test
    void strictKeyWaitsUntilItsFailedJobIsRetriedAndThatGoesFirst() {
        configure(Map.of("order", "strict"));
        List<String> ids = submitAll(nCopies(6, of("a")));
        workOff(2);
        failForGood();
        String elsewhere = service.submit(of("b"));

        assertThat(workOff(1)).containsExactly(elsewhere);
        assertThat(other.claimAll()).isEmpty();
        assertThat(key("a").path("paused").asBoolean()).isTrue();
        replica.post("/v1/jobs/" + ids.get(2) + "/retry").expect(200);

        assertThat(workOff(4)).isEqualTo(ids.subList(2, 6));
    }

    @Test
    void failedJobThatHasStoppedItsKeyNeedsNoRoomToBeRetried() {
        configure(Map.of("order", "strict", "capacity", 2, "keyCapacity", 2, "whenFull", "reject"));
        String first = service.submit(of("a"));
        failForGood();
        List<String> later = submitAll(List.of(of("a"), of("a")));

        replica.post("/v1/jobs/" + first + "/retry").expect(200);

        assertThat(workOff(3)).containsExactly(first, later.get(0), later.get(1));
    }

    @Test
    void failedJobNeedsRoomOnceItsQueueIsNoLongerStrict() {
        configure(Map.of("order", "strict"));
        String first = service.submit(of("a"));
        failForGood();
        service.submit(of("a"));
        configure(Map.of("capacity", 1, "whenFull", "reject"));

        replica.post("/v1/jobs/" + first + "/retry").expect(429);
    }

    @Test
    void callbacksHaveNoOrderAndPauseNothing() {
        configure(Map.of("order", "strict"));
        target.on("/gone", call -> call.reply(404));
        target.on("/down", call -> call.reply(500));
        for (String path : List.of("/gone", "/down", "/done")) {
            service.submit(of(path).put("callback", target.url(path)));
            workOff(1);
            target.awaitCalls(path, 1);
        }

        service.awaitState(service.submit(job("/hook")), "succeeded");
        service.post("/v1/jobs/cancel", Map.of("filter", Map.of("queue", queue)))
                .expect(200);
    }

    @Test
    void strictKeyThatIsResumedSkipsItsFailedJob() {
        configure(Map.of("order", "strict"));
        service.submit(of("a"));
        failForGood();
        String later = service.submit(of("a"));
        assertThat(other.claimAll()).isEmpty();

        replica.post("/v1/queues/" + queue + "/keys/a/resume").expect(200);

        assertThat(workOff(1)).containsExactly(later);
    }

    @Test
    void breakerSparesTheAttemptsOfWaitingJobs() {
        configure(Map.of("keyConcurrency", 1, "breaker", Map.of("failures", 3, "cooldown", "300ms")));
        target.on("/down", call -> call.reply(call.number() <= 6 ? 503 : 200));

        submitAll(nCopies(100, retrying(2, job("/down"))));

        service.awaitCount(queue, "succeeded", 100);
        List<Call> calls = target.calls();
        assertThat(calls).hasSize(106);
        for (int trial = 3; trial <= 6; trial++) {
            assertThat(Duration.between(
                            calls.get(trial - 1).at(), calls.get(trial).at()))
                    .isGreaterThanOrEqualTo(Duration.ofMillis(295));
        }
    }

    @Test
    void openBreakerHoldsItsKeyAloneAndThenAllowsOneTrial() {
        configure(Map.of("breaker", Map.of("failures", 2, "cooldown", "1h")));
        submitAll(nCopies(6, retrying(1, of("down"))));
        worker.settle(failed(worker.next(), "refused"));
        assertThat(key("down").path("breaker").asText()).isEqualTo("closed");
        other.settle(failed(other.next(), "refused"));
        String healthy = service.submit(of("up"));

        assertThat(key("down").path("breaker").asText()).isEqualTo("open");
        assertThat(workOff(1)).containsExactly(healthy);
        assertThat(worker.claimAll()).isEmpty();

        configure(Map.of("breaker", Map.of("failures", 2, "cooldown", "100ms")));
        List<JsonNode> trial = other.claim(other.waitingAsk().put("max", 10));
        assertThat(trial).hasSize(1);
        assertThat(worker.claimAll()).isEmpty();
        finish(trial);

        assertThat(key("down").path("breaker").asText()).isEqualTo("closed");
        List<JsonNode> rest = worker.claimAll();
        assertThat(rest).hasSize(3);
        finish(rest);
    }

    @Test
    void wrongOrderOrBreakerIsRefusedByName() {
        Map.of(
                        "order", "{\"order\":\"fifo\"}",
                        "keyRate", "{\"keyRate\":0}",
                        "failures", "{\"breaker\":{\"failures\":0}}",
                        "cooldown", "{\"breaker\":{\"failures\":1,\"cooldown\":\"soon\"}}")
                .forEach((field, body) -> assertThat(
                                service.put("/v1/queues/" + queue, body).problem(400))
                        .contains(field));
    }

    private ObjectNode of(String key) {
        return work().put("key", key);
    }

    private void failForGood() {
        worker.settle(failed(worker.next(), "hopeless").put("permanent", true));
    }

    private JsonNode key(String key) {
        return replica.get("/v1/queues/" + queue + "/keys/" + key).expect(200).json();
    }
}
