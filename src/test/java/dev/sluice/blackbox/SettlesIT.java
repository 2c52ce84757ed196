package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.beat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.items;
import static dev.sluice.blackbox.harness.Claimer.outcome;
import static dev.sluice.blackbox.harness.Claimer.statuses;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.blackbox.harness.Json.time;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SettlesIT extends WithWorkers {

    @Test
    void resultIsKeptAsItWasSent() {
        String id = service.submit(work());
        String result = "{\"z\":9007199254740993,\"a\":1.10,\"nul\":\"\\u0000\"}";
        String body = "{\"items\":[{\"claim\":%s,\"outcome\":\"succeeded\",\"result\":%s}]}";

        Reply reply =
                replica.post("/v1/claims/settle", body.formatted(worker.next().path("claim"), result));

        assertThat(statuses(reply)).containsExactly("settled");
        assertThat(service.get("/v1/jobs/" + id).body()).contains("\"state\":\"succeeded\"", "\"result\":" + result);
    }

    @Test
    void failureIsRetriedAndKeepsItsStack() {
        String id = service.submit(retrying(2, work()));

        worker.settle(failed(worker.next(), "first"));
        other.settle(failed(other.next(), "disk\u0000 full").put("stack", "at resize\u0000\n  at <main>"));

        JsonNode job = service.awaitState(id, "failed");
        assertThat(job.at("/attempts/0/error").asText()).isEqualTo("first");
        assertThat(job.path("error").asText()).startsWith("disk").endsWith("full");
        assertThat(job.path("stack").asText()).startsWith("at resize").endsWith("\n  at <main>");
    }

    @Test
    void longErrorAndStackAreCut() {
        String id = service.submit(retrying(1, work()));

        worker.settle(failed(worker.next(), "e".repeat(50_000)).put("stack", "s".repeat(50_000)));

        JsonNode job = service.awaitState(id, "failed");
        assertThat(job.path("error").asText()).hasSizeBetween(1900, 2001);
        assertThat(job.path("stack").asText()).hasSizeBetween(16_000, 16_385);
    }

    @Test
    void permanentFailureIsNotRetried() {
        String id = service.submit(retrying(5, work()));

        worker.settle(failed(worker.next(), "hopeless").put("permanent", true));

        assertThat(service.awaitState(id, "failed").path("attempts")).hasSize(1);
    }

    @Test
    void retryAfterReplacesTheBackoff() {
        String id = service.submit(work());

        worker.settle(failed(worker.next(), "busy").put("retryAfter", "30m"));

        JsonNode job = service.awaitState(id, "scheduled");
        assertThat(Duration.between(time(job, "/attempts/0/endedAt"), time(job, "/runAt")))
                .isEqualTo(Duration.ofMinutes(30));
    }

    @Test
    void retryAfterOfNothingRetriesAtOnce() {
        ObjectNode job = work();
        job.putObject("retry").put("backoff", "1h");
        String id = service.submit(job);

        worker.settle(failed(worker.next(), "busy").put("retryAfter", "0s"));
        worker.settle(succeeded(worker.next()));

        assertThat(service.awaitState(id, "succeeded").get("attempts")).hasSize(2);
    }

    @Test
    void releaseCostsNoAttempt() {
        String id = service.submit(retrying(1, work()));

        assertThat(worker.settle(outcome(worker.next(), "released"))).isEqualTo("settled");
        assertThat(service.state(id)).isEqualTo("queued");
        other.settle(outcome(other.next(), "released").put("delay", "1h"));
        assertThat(service.state(id)).isEqualTo("scheduled");
        service.post("/v1/jobs/" + id + "/retry").expect(200);

        finish(List.of(worker.next()));
        service.awaitState(id, "succeeded");
    }

    @Test
    void claimOfAReleasedJobDoesNotOpenItsNextAttempt() {
        String id = service.submit(work());
        JsonNode first = worker.next();
        worker.settle(outcome(first, "released"));
        JsonNode second = other.next();

        assertThat(worker.settle(outcome(first, "released"))).isEqualTo("settled");
        assertThat(worker.heartbeat(beat(first))).isEqualTo("lost");

        assertThat(service.state(id)).isEqualTo("running");
        finish(List.of(second));
    }

    @Test
    void repeatedSettleCallsBackOnceAndSpawnsOnce() {
        service.submit(work().put("callback", target.url("/done")));
        ObjectNode outcome = succeeded(worker.next());
        outcome.putArray("spawn").add(job("/child"));

        List<Reply> replies = postAtOnce(6, "/v1/claims/settle", Map.of("items", List.of(outcome, outcome)));

        assertThat(replies).allSatisfy(reply -> assertThat(statuses(reply)).containsExactly("settled", "settled"));
        service.awaitCount(queue, "succeeded", 3);
        assertThat(other.settle(outcome)).isEqualTo("settled");
        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(3);
        assertThat(target.calls()).extracting(Call::path).containsExactlyInAnyOrder("/done", "/child");
    }

    @Test
    void repeatedFailureLeavesTheNextAttemptAlone() {
        String id = service.submit(retrying(2, work()));
        ObjectNode failure = failed(worker.next(), "first");
        worker.settle(failure);
        JsonNode second = other.next();

        assertThat(worker.settle(failure)).isEqualTo("settled");

        assertThat(service.state(id)).isEqualTo("running");
        finish(List.of(second));
    }

    @Test
    void claimSettlesFirstSoThatItsRoomIsFree() {
        configure(Map.of("concurrency", 1));
        List<String> ids = submitAll(nCopies(2, work()));
        JsonNode first = worker.next();
        ObjectNode ask = other.ask();
        ask.putArray("settle").add(succeeded(first));

        Reply reply = replica.post("/v1/claims", ask);

        assertThat(reply.json().at("/settled/0/claim")).isEqualTo(first.path("claim"));
        assertThat(reply.json().at("/settled/0/status").asText()).isEqualTo("settled");
        assertThat(ids(items(reply))).containsExactly(ids.get(1));
        finish(items(reply));
    }

    @Test
    void claimThatWaitsWritesItsSettlesAtOnce() {
        String id = service.submit(work());
        ObjectNode ask = worker.waitingAsk();
        ask.putArray("settle").add(succeeded(worker.next()));

        CompletableFuture<Reply> poll = service.sendAsync("POST", "/v1/claims", ask);

        replica.awaitState(id, "succeeded");
        assertThat(poll).isNotDone();
        replica.submit(work());
        assertThat(poll.join().json().path("settled").findValuesAsText("status"))
                .containsExactly("settled");
        finish(items(poll.join()));
    }

    @Test
    void invalidItemStaysHeldAndLeavesItsNeighboursAlone() {
        submitAll(nCopies(7, work()));
        List<JsonNode> claimed = worker.claimAll();
        ObjectNode badSpawn = succeeded(claimed.get(4));
        badSpawn.putArray("spawn").add(work()).add(work().put("queue", "nowhere"));

        Reply reply = other.settleAll(List.of(
                succeeded(claimed.get(0)),
                outcome(claimed.get(1), "done"),
                outcome(claimed.get(2), "released").put("delay", "soon"),
                succeeded(claimed.get(3)).put("reslt", 1),
                badSpawn,
                failed(claimed.get(5), "busy").put("permanent", "perhaps"),
                succeeded(claimed.get(6))));

        assertThat(statuses(reply))
                .containsExactly("settled", "invalid", "invalid", "invalid", "invalid", "invalid", "settled");
        assertThat(reply.json().path("items").findValuesAsText("error").toString())
                .containsSubsequence("outcome", "delay", "reslt", "nowhere", "permanent");
        assertThat(service.count(queue, "running")).isEqualTo(5);
        assertThat(service.count(queue, "queued")).isZero();
        finish(claimed.subList(1, 6));
    }

    @Test
    void resultPastItsLimitFailsThatAttemptAlone() {
        List<String> ids = submitAll(nCopies(2, retrying(1, work())));
        List<JsonNode> claimed = worker.claimAll();

        other.settleAll(List.of(
                        succeeded(claimed.get(0)).put("result", "x".repeat(4 << 20)),
                        succeeded(claimed.get(1)).put("result", "x".repeat((4 << 20) - 2))))
                .expect(200);

        assertThat(service.awaitState(ids.get(0), "failed").path("error").asText())
                .contains("result", "4 MiB");
        assertThat(service.state(ids.get(1))).isEqualTo("succeeded");
    }

    @Test
    void unknownOrAlteredClaimIsLost() {
        String id = service.submit(work());
        JsonNode item = worker.next();
        String real = item.path("claim").asText();
        var unknown = new ArrayList<>(List.of("x", id, id + ".1", real + "0", real.substring(1), "é\u0000.:/"));
        unknown.add(real.substring(0, real.length() - 1));
        int middle = real.length() - 5;
        unknown.add(real.substring(0, middle) + (real.charAt(middle) == '1' ? '2' : '1') + real.substring(middle + 1));

        for (String claim : unknown) {
            assertThat(other.heartbeat(beat(item).put("claim", claim)))
                    .as(claim)
                    .isEqualTo("lost");
            assertThat(other.settle(succeeded(item).put("claim", claim)))
                    .as(claim)
                    .isEqualTo("lost");
        }

        assertThat(service.state(id)).isEqualTo("running");
        finish(List.of(item));
    }

    @Test
    void jobThatWasClaimedAheadAndIsReturnedShowsNoAttempt() {
        service.submit(work());
        String id = service.submit(work());
        JsonNode offer = service.post("/v1/claims", worker.waitingAsk()).json();
        assertThat(offer.path("ahead").asBoolean()).isTrue();

        JsonNode waiting = other.claim(other.ask().put("ahead", true)).get(0);
        worker.settle(Claimer.outcome(waiting, "returned"));

        assertThat(service.awaitState(id, "queued").path("attempts")).isEmpty();
        JsonNode again = worker.next();
        assertThat(again.path("attempt").asInt()).isEqualTo(1);
        finish(List.of(offer.at("/items/0"), again));
        assertThat(service.post("/v1/claims", worker.waitingAsk().put("ahead", true))
                        .expect(400)
                        .body())
                .contains("takes no wait");
    }
}
