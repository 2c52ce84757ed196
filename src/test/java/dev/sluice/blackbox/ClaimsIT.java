package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.items;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.blackbox.harness.Json.time;
import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ClaimsIT extends WithWorkers {

    @Test
    void claimedJobRunsOnItsWorker() {
        ObjectNode job = work().put("key", "acme").put("timeout", "20m");
        job.putObject("labels").put("order", "4711");
        String id = service.submit(job);

        JsonNode item = other.next();

        for (String field : List.of("type", "queue", "key", "labels", "input", "timeout")) {
            assertThat(item.path(field)).as(field).isEqualTo(job.path(field));
        }
        assertThat(item.path("id").asText()).isEqualTo(id);
        assertThat(item.path("attempt").asInt()).isEqualTo(1);
        assertThat(item.hasNonNull("checkpoint")).isFalse();
        JsonNode running = service.job(id);
        assertThat(running.path("state").asText()).isEqualTo("running");
        assertThat(running.at("/attempts/0/worker").asText()).isEqualTo(other.name());
        assertThat(running.toString()).doesNotContain(item.path("claim").asText());
        assertThat(time(item, "/leaseUntil"))
                .isEqualTo(time(running, "/attempts/0/startedAt").plus(Duration.ofMinutes(10)));
        finish(List.of(item));
    }

    @Test
    void inputIsAnyJsonAndArrivesAsItWasSent() {
        for (String input : List.of(
                "null",
                "7",
                "\"café\"",
                "[1,[]]",
                "{\"z\":9007199254740993,\"a\":1.10,\"secret\":\"s\",\"headers\":{\"k\":\"v\"}}")) {
            service.submit("{\"type\":\"%s\",\"queue\":\"%s\",\"input\":%s}".formatted(type, queue, input));

            Reply claimed = replica.post("/v1/claims", other.waitingAsk());

            assertThat(claimed.body()).contains("\"input\":" + input);
            finish(items(claimed));
        }
    }

    @Test
    void claimTakesTheOldestUpToItsMax() {
        List<String> ids = submitAll(nCopies(6, work()));

        List<JsonNode> one = worker.claim(worker.ask());
        List<JsonNode> none = worker.claim(worker.ask().put("max", 0));
        List<JsonNode> three = other.claim(other.ask().put("max", 3));
        List<JsonNode> rest = worker.claimAll();

        assertThat(ids(one)).isEqualTo(ids.subList(0, 1));
        assertThat(none).isEmpty();
        assertThat(ids(three)).isEqualTo(ids.subList(1, 4));
        assertThat(ids(rest)).isEqualTo(ids.subList(4, 6));
        List.of(one, three, rest).forEach(this::finish);
    }

    @Test
    void claimTakesOnlyItsTypesAndQueues() {
        String elsewhere = service.newQueue(Map.of());
        new Claimer(service, "idle", "another-" + queue).claimAll();
        service.submit(work().put("type", "another-" + queue));
        String there = service.submit(work().put("queue", elsewhere));
        String here = service.submit(work());
        ObjectNode ask = worker.ask().put("max", 10);
        ask.putArray("queues").add(queue);

        List<JsonNode> named = worker.claim(ask);
        List<JsonNode> any = other.claimAll();

        assertThat(ids(named)).containsExactly(here);
        assertThat(ids(any)).containsExactly(there);
        List.of(named, any).forEach(this::finish);
    }

    @Test
    void jobsThatNoWorkerServesHoldUpNoOthers() {
        configure(Map.of("concurrency", 1));
        submitAll(nCopies(20, work()));

        assertThat(service.run(job("/hook")).path("state").asText()).isEqualTo("succeeded");
        assertThat(service.count(queue, "queued")).isEqualTo(20);
    }

    @Test
    void waitingClaimIsAnsweredWithTheFirstJobOnAnyReplica() {
        CompletableFuture<Reply> poll = waiting(other, other.waitingAsk().put("max", 100));

        String id = service.submit(work());

        assertThat(ids(items(poll.join()))).containsExactly(id);
        finish(items(poll.join()));
    }

    @Test
    void waitingClaimGetsAJobWhenItIsDue() {
        JsonNode job = service.job(service.submit(work().put("delay", "500ms")));

        finish(List.of(other.next()));

        assertThat(time(service.job(job.path("id").asText()), "/attempts/0/startedAt"))
                .isAfterOrEqualTo(time(job, "/runAt"));
    }

    @Test
    void waitEndsEmpty() {
        assertThat(worker.claim(worker.ask().put("wait", "100ms"))).isEmpty();
    }

    @Test
    void eachJobGoesToOneOfManyWorkers() {
        List<String> ids = submitAll(nCopies(100, work()));

        List<JsonNode> claimed = postAtOnce(40, "/v1/claims", worker.ask().put("max", 3)).stream()
                .flatMap(reply -> items(reply).stream())
                .toList();

        assertThat(ids(claimed)).containsExactlyInAnyOrderElementsOf(ids);
        finish(claimed);
    }

    @Test
    void claimsThatHungUpTakeNoJob() throws IOException {
        var sockets = new ArrayList<Socket>();
        for (int poll = 0; poll < 50; poll++) {
            var socket =
                    new Socket(InetAddress.getLoopbackAddress(), either(poll).port());
            String body = worker.named("gone-" + queue).waitingAsk().toString();
            String head = "POST /v1/claims HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";
            socket.getOutputStream()
                    .write((head + "Content-Length: " + body.length() + "\r\n\r\n" + body).getBytes(UTF_8));
            sockets.add(socket);
        }
        awaitListed("gone-" + queue);
        for (Socket socket : sockets) {
            try (socket) {
                // Sluice closes its half once it has seen the hang-up.
                socket.setSoTimeout((int) PATIENCE.toMillis());
                socket.shutdownOutput();
                assertThat(socket.getInputStream().readAllBytes()).isEmpty();
            }
        }

        String id = service.submit(retrying(1, work()));
        finish(List.of(other.next()));

        assertThat(service.job(id).path("attempts").findValuesAsText("worker")).containsExactly(other.name());
    }

    @Test
    void workersShareTheQueuesConcurrencyWithSluicesOwnJobs() {
        configure(Map.of("concurrency", 3));
        var gate = target.hold("/slow");
        service.submit(job("/slow"));
        target.awaitCalls("/slow", 1);
        submitAll(nCopies(3, work()));

        List<JsonNode> first = worker.claimAll();
        assertThat(first).hasSize(2);
        assertThat(other.claimAll()).isEmpty();

        CompletableFuture<Reply> poll = replica.sendAsync("POST", "/v1/claims", other.waitingAsk());
        gate.open();
        assertThat(items(poll.join())).hasSize(1);
        List.of(first, items(poll.join())).forEach(this::finish);
    }

    @Test
    void keyConcurrencyBindsWorkers() {
        configure(Map.of("keyConcurrency", 1));
        List<String> ids = submitAll(List.of(work().put("key", "a"), work().put("key", "a"), work().put("key", "b")));

        List<JsonNode> first = worker.claimAll();

        assertThat(ids(first)).containsExactlyInAnyOrder(ids.get(0), ids.get(2));
        assertThat(other.claimAll()).isEmpty();
        finish(first);
        List<JsonNode> second = other.claimAll();
        assertThat(ids(second)).containsExactly(ids.get(1));
        finish(second);
    }

    @Test
    void rateBindsWorkers() {
        configure(Map.of("rate", 4));
        List<String> ids = submitAll(nCopies(9, work()));

        for (int turn = 0; turn < ids.size(); turn++) {
            finish(List.of((turn % 2 == 0 ? worker : other).next()));
        }

        assertThat(Duration.between(
                        time(service.job(ids.get(0)), "/attempts/0/startedAt"),
                        time(service.job(ids.get(8)), "/attempts/0/startedAt")))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void pausedQueueGivesNothingUntilItIsResumed() {
        pause();
        String id = service.submit(work());
        assertThat(worker.claimAll()).isEmpty();
        CompletableFuture<Reply> poll = waiting(other, other.waitingAsk());

        resume();

        assertThat(ids(items(poll.join()))).containsExactly(id);
        finish(items(poll.join()));
    }

    @Test
    void workerIsListedWithItsJobsThoughItAsksForNoMore() {
        submitAll(nCopies(2, work()));
        List<JsonNode> claimed = other.claimAll();

        eventually()
                .untilAsserted(() -> assertThat(
                                awaitListed(other.name()).path("running").asInt())
                        .isEqualTo(2));
        JsonNode listed = awaitListed(other.name());
        assertThat(Json.strings(listed.path("types"))).containsExactly(type);
        assertThat(time(listed, "/lastSeenAt")).isBeforeOrEqualTo(Instant.now());

        finish(claimed);
        eventually().until(() -> awaitListed(other.name()).path("running").asInt() == 0);
    }

    @Test
    void wrongClaimIsRefusedByName() {
        String id = service.submit(work());
        Map<String, List<String>> wrong = Map.of(
                "worker", List.of("null", "\"\"", "\"a\\u0000b\"", "\"" + "w".repeat(1000) + "\""),
                "types", List.of("null", "[]", "[null]", "[\"a b\"]", "\"one\""),
                "queues", List.of("[null]", "[\"a b\"]"),
                "max", List.of("-1", "1001", "\"many\""),
                "lease", List.of("\"999ms\"", "\"soon\"", "30"),
                "wait", List.of("\"6m\"", "\"-1s\""),
                "settle", List.of("{}"),
                "leese", List.of("\"30s\""));

        wrong.forEach((field, values) -> values.forEach(value -> {
            Reply reply = service.post("/v1/claims", worker.ask().set(field, Json.parse(value)));
            assertThat(reply.status()).as("%s: %s", field, value).isEqualTo(400);
            assertThat(reply.problem(400)).contains(field);
        }));

        assertThat(service.state(id)).isEqualTo("queued");
    }

    private CompletableFuture<Reply> waiting(Claimer claimer, ObjectNode ask) {
        CompletableFuture<Reply> poll = claimer.service().sendAsync("POST", "/v1/claims", ask);
        awaitListed(claimer.name());
        return poll;
    }

    private JsonNode awaitListed(String name) {
        return eventually()
                .until(
                        () -> service.list("/v1/workers").stream()
                                .filter(listed -> listed.path("name").asText().equals(name))
                                .toList(),
                        found -> !found.isEmpty())
                .get(0);
    }
}
