package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Crowd;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Sqs;
import dev.sluice.testkit.Store;
import dev.sluice.testkit.Waits;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests, callers and answers that together would not fit, under a heap of 128 MB. */
class SmallHeapIT {
    @AutoClose
    private static final Service service = Service.on(Store.SQLITE)
            .heap("128m")
            .with("sluice.sqs.account", Sqs.ACCOUNT)
            .start();

    @Test
    void eachOfTwentyLargeBatchesAtOnceIsStoredOrToldToComeBack() {
        String queue = service.newQueue(Map.of("capacity", 1_000_000, "paused", true));
        service.put("/v1/types/small", Map.of()).expect(200);
        String batch = batchOf("{\"type\": \"small\", \"queue\": \"" + queue + "\", \"input\": 1}", 10_000);

        List<Reply> replies =
                Stream.generate(() -> service.sendAsync("POST", "/v1/batches", batch)).limit(20).toList().stream()
                        .map(CompletableFuture::join)
                        .toList();

        List<Reply> refused =
                replies.stream().filter(reply -> reply.status() != 202).toList();
        refused.forEach(reply -> reply.problem(503));
        assertThat(refused).hasSizeLessThan(20);
        assertThat(service.count(queue, "queued")).isEqualTo(10_000 * (20 - refused.size()));
        service.post("/v1/batches", batch).expect(202);
        assertThat(service.log()).doesNotContain("OutOfMemoryError");
    }

    @Test
    void batchOfMillionsOfEmptyJobsIsRefusedBeforeItFillsTheHeap() {
        service.post("/v1/batches", batchOf("{}", 5_000_000)).problem(413);

        assertThat(service.log()).doesNotContain("OutOfMemoryError");
    }

    @ParameterizedTest
    @ValueSource(strings = {"claims", "reads", "room", "submits", "receives"})
    void callersWhoWaitAreHeldOrRefusedAndWorkGoesOn(String kind) {
        Claimer worker = worker();
        String full = service.newQueue(Map.of("capacity", 1, "maxWait", "5m", "paused", true));
        String slow = service.newQueue(Map.of("paused", true));
        String stuck = service.submit(job(worker.type(), 1).put("queue", full));
        String pad = "Pad: " + "x".repeat(19_000) + "\r\n";
        String request =
                switch (kind) {
                    case "claims" ->
                        Crowd.request("POST /v1/claims", pad, worker().ask().put("wait", "5m"));
                    case "reads" -> Crowd.request("GET /v1/jobs/" + stuck + "?wait=5m", pad, "");
                    case "room" ->
                        Crowd.request(
                                "POST /v1/jobs", pad, job(worker.type(), 1).put("queue", full));
                    case "submits" ->
                        Crowd.request(
                                "POST /v1/jobs?wait=5m",
                                pad,
                                job(worker.type(), 1).put("queue", slow));
                    default ->
                        Crowd.request(
                                "POST /",
                                pad + "X-Amz-Target: AmazonSQS.ReceiveMessage\r\n",
                                Map.of("QueueUrl", slow, "WaitTimeSeconds", 20));
                };

        try (Crowd crowd = new Crowd(service).add(2500, request)) {
            eventually().until(() -> crowd.statuses().size() > 1000);

            // SQS throttles with a 403. A connection that is closed before its head is read gets 429 in any dialect.
            int refusal = kind.equals("receives") ? 403 : 429;
            assertThat(Set.copyOf(crowd.statuses())).contains(refusal).isSubsetOf(refusal, 429);
            assertThat(crowd.statuses()).hasSizeLessThan(2000);
            if (kind.equals("submits")) {
                eventually()
                        .until(() ->
                                service.count(slow, "queued") + crowd.statuses().size() == 2500);
            }
            String id = service.submit(job(worker.type(), 1));
            assertThat(worker.settle(Claimer.succeeded(worker.next()))).isEqualTo("settled");
            service.awaitState(id, "succeeded");
        }
        assertThat(service.log()).doesNotContain("OutOfMemoryError");
    }

    @Test
    void slowReadersOfALargeResultGetItWholeOrA429AndKeepNoSmallAnswerOut() {
        Claimer worker = worker();
        String id = service.submit(job(worker.type(), 1));
        JsonNode claimed = worker.next();

        try (Crowd crowd = new Crowd(service).add(100, Crowd.request("GET /v1/jobs/" + id + "?wait=5m", "", ""))) {
            worker.settle(Claimer.succeeded(claimed).put("result", "x".repeat(3_900_000)));
            eventually().until(() -> crowd.statuses().contains(200));

            assertThat(service.state(service.submit(job(worker.type(), 1)))).isEqualTo("queued");
            assertThat(crowd.readAll())
                    .isSubsetOf(200, 429)
                    .filteredOn(status -> status == 200)
                    .hasSizeGreaterThan(1);
        }
        assertThat(service.job(id).path("result").asText()).hasSize(3_900_000);
        assertThat(service.log()).doesNotContain("OutOfMemoryError");
    }

    @Test
    void largeAnswersOnOneHttp2ConnectionTakeTurns() {
        Claimer worker = worker();
        String id = service.submit(job(worker.type(), 1));
        worker.settle(Claimer.succeeded(worker.next()).put("result", "x".repeat(3_900_000)));
        HttpClient http2 =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_2).build();
        HttpRequest read = HttpRequest.newBuilder(URI.create(service.url("/v1/jobs/" + id)))
                .timeout(Waits.PATIENCE)
                .build();
        assertThat(http2.sendAsync(read, BodyHandlers.discarding()).join().version())
                .isEqualTo(HttpClient.Version.HTTP_2);

        List<CompletableFuture<HttpResponse<Void>>> reads = Stream.generate(
                        () -> http2.sendAsync(read, BodyHandlers.discarding()))
                .limit(60)
                .toList();

        // Four fit at once, so more show that each gives its room back.
        assertThat(reads.stream().map(reply -> reply.join().statusCode()))
                .isSubsetOf(200, 429)
                .filteredOn(status -> status == 200)
                .hasSizeGreaterThan(4);
        assertThat(service.log()).doesNotContain("OutOfMemoryError");
    }

    @Test
    void largeJobsStayQueuedWhileTheirWorkersDoNotReadAndSmallOnesGoOn() {
        Claimer slow = worker();
        Claimer quick = worker();
        String queue = service.newQueue(Map.of());
        ObjectNode large = job(slow.type(), '"' + "x".repeat(1_000_000) + '"').put("queue", queue);
        for (int i = 0; i < 15; i++) {
            service.post("/v1/batches", Json.batch(Collections.nCopies(10, large)))
                    .expect(202);
        }

        try (Crowd crowd = new Crowd(service)
                .add(30, Crowd.request("POST /v1/claims", "", slow.waitingAsk().put("max", 5)))) {
            eventually().until(() -> crowd.statuses().contains(200));
            String id = service.submit(job(quick.type(), 1));

            assertThat(quick.next().path("id").asText()).isEqualTo(id);
            assertThat(service.count(queue, "running")).isLessThan(50);
            assertThat(crowd.readAll()).containsOnly(200);
        }
        assertThat(service.log()).doesNotContain("OutOfMemoryError");
    }

    @Test
    void thousandsOfQueuesCanBeNamedInOneClaimAndScrapedBySeveralAtOnce() {
        try (Service own = Service.on(Store.SQLITE).heap("128m").start()) {
            List<String> queues =
                    IntStream.range(0, 4000).mapToObj(number -> "q" + number).toList();
            List<String> types = queues.subList(0, 1000);
            for (int from = 0; from < queues.size(); from += 50) {
                queues.subList(from, from + 50).stream()
                        .map(queue -> own.sendAsync("PUT", "/v1/queues/" + queue, Map.of()))
                        .toList()
                        .forEach(reply -> reply.join().expect(200));
            }
            Claimer worker = new Claimer(own, "wide", types.get(0));
            ObjectNode ask =
                    worker.ask().put("max", 1000).putPOJO("types", types).putPOJO("queues", queues);
            assertThat(worker.claim(ask)).isEmpty();
            own.post(
                            "/v1/batches",
                            Json.batch(queues.stream()
                                    .map(queue -> job(worker.type(), 1).put("queue", queue))
                                    .toList()))
                    .expect(202);
            for (int left = queues.size(); left > 0; ) {
                List<JsonNode> claimed = worker.claim(ask);
                assertThat(claimed).isNotEmpty();
                left -= Claimer.items(worker.settleAll(
                                claimed.stream().map(Claimer::succeeded).toList()))
                        .size();
            }

            try (Crowd scrapers = new Crowd(own).add(8, Crowd.request("GET /q/metrics", "", ""))) {
                eventually()
                        .untilAsserted(() -> assertThat(own.get("/q/metrics")
                                        .expect(200)
                                        .body()
                                        .lines()
                                        .filter(line -> line.startsWith("sluice_job_run_seconds_count{")
                                                && line.endsWith(" 1.0")))
                                .hasSize(queues.size()));
                assertThat(scrapers.readAll()).containsOnly(200);
            }
            assertThat(own.log()).doesNotContain("OutOfMemoryError");
        }
    }

    private static Claimer worker() {
        String type = "t" + UUID.randomUUID();
        service.put("/v1/types/" + type, Map.of()).expect(200);
        return new Claimer(service, "worker", type);
    }

    private static String batchOf(String job, int count) {
        return "{\"jobs\": [" + (job + ",").repeat(count - 1) + job + "]}";
    }
}
