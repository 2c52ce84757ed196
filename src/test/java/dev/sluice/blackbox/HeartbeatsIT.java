package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.beat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.items;
import static dev.sluice.blackbox.harness.Claimer.outcome;
import static dev.sluice.blackbox.harness.Claimer.statuses;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.blackbox.harness.Json.time;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HeartbeatsIT extends WithWorkers {

    @Test
    void heartbeatsThroughAnyReplicaKeepOneAttemptAlive() {
        String id = service.submit(retrying(3, work()));
        JsonNode item = worker.next("2s");
        Instant threeLeases = time(item, "/leaseUntil").plusSeconds(4);

        Instant leaseUntil = time(item, "/leaseUntil");
        for (int turn = 0; leaseUntil.isBefore(threeLeases); turn++) {
            JsonNode answer = items(either(turn).post("/v1/claims/heartbeat", waitingBeat("500ms", item)))
                    .get(0);
            assertThat(answer.path("claim")).isEqualTo(item.path("claim"));
            assertThat(answer.path("status").asText()).isEqualTo("held");
            leaseUntil = time(answer, "/leaseUntil");
        }

        finish(List.of(item));
        assertThat(service.job(id).path("attempts")).hasSize(1);
    }

    @Test
    void waitIsHeldToHalfTheLease() {
        service.submit(work());
        JsonNode item = worker.next("4s");

        assertThat(statuses(replica.post("/v1/claims/heartbeat", waitingBeat("5m", item))))
                .containsExactly("held");

        finish(List.of(item));
    }

    @Test
    void waitingHeartbeatIsToldOfACancelOnAnotherReplica() {
        List<String> ids = submitAll(nCopies(2, work()));
        List<JsonNode> claimed = worker.claimAll();
        CompletableFuture<Reply> told =
                service.sendAsync("POST", "/v1/claims/heartbeat", waitingBeat("5m", claimed.get(0), claimed.get(1)));
        service.letPass(Duration.ofMillis(100));
        assertThat(told).isNotDone();

        replica.post("/v1/jobs/" + ids.get(1) + "/cancel").expect(200);

        assertThat(statuses(told.join())).containsExactly("held", "cancelled");
        assertThat(worker.settle(succeeded(claimed.get(1)))).isEqualTo("cancelled");
        assertThat(service.state(ids.get(1))).isEqualTo("cancelled");
        finish(claimed.subList(0, 1));
    }

    @Test
    void progressShowsOnTheJob() {
        String id = service.submit(work());
        JsonNode item = worker.next();
        JsonNode progress = Json.parse("{\"done\":3,\"total\":5000000000}");

        assertThat(other.heartbeat(beat(item).set("progress", progress))).isEqualTo("held");
        other.heartbeat(beat(item));

        eventually()
                .untilAsserted(
                        () -> assertThat(service.job(id).path("progress")).isEqualTo(progress));
        finish(List.of(item));
    }

    @Test
    void lastCheckpointReachesEachLaterAttempt() {
        service.submit(retrying(3, work()));
        JsonNode first = worker.next();
        worker.heartbeat(beat(first).put("checkpoint", "early"));
        JsonNode checkpoint = Json.parse("{\"frame\":9007199254740993,\"file\":\"café\"}");
        other.heartbeat(beat(first).set("checkpoint", checkpoint));
        worker.heartbeat(beat(first));

        worker.settle(failed(first, "crashed"));
        JsonNode second = other.next();
        other.settle(outcome(second, "released"));
        JsonNode third = worker.next();

        assertThat(second.path("checkpoint")).isEqualTo(checkpoint);
        assertThat(third.path("checkpoint")).isEqualTo(checkpoint);
        finish(List.of(third));
    }

    @Test
    void workerThatWakesPastItsLeaseChangesNothing() {
        String id = service.submit(retrying(3, work()));
        JsonNode stale = worker.next("1s");
        JsonNode fresh = other.next();
        assertThat(fresh.path("attempt").asInt()).isEqualTo(2);

        assertThat(worker.heartbeat(beat(stale).put("checkpoint", "stale"))).isEqualTo("lost");
        assertThat(worker.settle(succeeded(stale).put("result", "first"))).isEqualTo("lost");
        assertThat(other.settle(succeeded(fresh).put("result", "second"))).isEqualTo("settled");
        assertThat(worker.heartbeat(beat(stale))).isEqualTo("lost");
        assertThat(worker.settle(succeeded(stale).put("result", "first"))).isEqualTo("lost");

        JsonNode job = service.job(id);
        assertThat(job.path("result").asText()).isEqualTo("second");
        assertThat(job.at("/attempts/0/error").asText()).contains(worker.name());
        assertThat(time(job, "/attempts/1/startedAt")).isAfterOrEqualTo(time(stale, "/leaseUntil"));
    }

    @Test
    void jobThatKillsEachWorkerFailsAndNamesThem() {
        String id = service.submit(retrying(2, work()));

        worker.next("1s");
        other.next("1s");

        JsonNode job = service.awaitState(id, "failed");
        assertThat(job.path("attempts").findValuesAsText("worker")).containsExactly(worker.name(), other.name());
        assertThat(job.path("error").asText()).contains(other.name());
    }

    @Test
    void timeoutEndsTheAttemptWhateverTheHeartbeats() {
        String id = service.submit(retrying(1, work().put("timeout", "1s")));
        JsonNode item = worker.next();

        assertThat(statuses(replica.post("/v1/claims/heartbeat", waitingBeat("5m", item))))
                .containsExactly("lost");

        assertThat(service.awaitState(id, "failed").path("error").asText()).contains("timed out");
        assertThat(worker.settle(succeeded(item))).isEqualTo("lost");
    }

    @Test
    void wrongHeartbeatIsRefusedByName() {
        service.submit(work());
        JsonNode item = worker.next();

        assertThat(refusal(413, beat(item).put("checkpoint", "x".repeat(65_536))))
                .contains("checkpoint");
        assertThat(refusal(400, beat(item).set("progress", Json.parse("{\"done\":-1,\"total\":2}"))))
                .contains("progress");
        assertThat(refusal(400, beat(item).put("progres", 1))).contains("progres");
        assertThat(refusal(400, beat(item).putNull("claim"))).contains("claim");
        assertThat(service.post("/v1/claims/heartbeat", "{}").problem(400)).contains("items");
        service.post("/v1/claims/heartbeat", "{\"items\":[null]}").problem(400);
        assertThat(service.post("/v1/claims/heartbeat", Map.of("items", nCopies(1001, beat(item))))
                        .status())
                .isIn(400, 413);

        assertThat(worker.heartbeat(beat(item).put("checkpoint", "x".repeat(65_534))))
                .isEqualTo("held");
        finish(List.of(item));
    }

    private String refusal(int status, ObjectNode beat) {
        return service.post("/v1/claims/heartbeat", Map.of("items", List.of(beat)))
                .problem(status);
    }

    private static Map<String, ?> waitingBeat(String wait, JsonNode... claimed) {
        return Map.of(
                "wait", wait, "items", Stream.of(claimed).map(Claimer::beat).toList());
    }
}
