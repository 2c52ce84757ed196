package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.failed;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.testkit.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs whose rows together are larger than a heap of 128 MB. */
@ParameterizedClass(name = "{0}")
@EnumSource(names = {"SQLITE", "POSTGRES"})
class LargeRowsIT {
    @AutoClose
    private final Service service;

    private final Claimer worker;

    LargeRowsIT(Store store) {
        service = Service.on(store)
                .heap("128m")
                .with("quarkus.log.level", "ERROR")
                .start();
        service.put("/v1/types/flaky", Map.of()).expect(200);
        worker = new Claimer(service, "worker", "flaky");
    }

    @Test
    void thousandJobsWithLongHistoriesFallDueTogether() {
        ObjectNode job = Json.job("flaky", 1).put("callback", service.url("/q/health/live"));
        job.putObject("retry").put("attempts", 100).put("backoff", "1ms").put("maxBackoff", "1ms");
        String batch = service.post("/v1/batches", Json.batch(nCopies(1000, job)))
                .expect(202)
                .id();
        for (int failures = 0; failures < 40_000; ) {
            List<JsonNode> claimed = worker.claim(worker.waitingAsk().put("max", Math.min(1000, 40_000 - failures)));
            worker.settleAll(claimed.stream()
                            .map(item -> failed(item, "e".repeat(2000)))
                            .toList())
                    .expect(200);
            failures += claimed.size();
        }

        service.awaitCount("default", "queued", 1000);
        JsonNode page = service.get("/v1/jobs?limit=1000").expect(200).json();
        assertThat(page.path("next").isTextual()).isTrue();
        JsonNode attempts = service.job(page.at("/items/0/id").asText()).path("attempts");
        assertThat(attempts.size()).isGreaterThan(20);
        assertThat(page.at("/items/0/attempts")).isEqualTo(attempts);
        service.get("/batches/" + batch).expect(200);
        service.post("/v1/queues/default/pause").expect(200);
        service.post("/v1/batches/" + batch + "/cancel").expect(200);
        assertThat(service.count("default", "cancelled", "queued")).isEqualTo(2000);
        assertThat(service.log()).doesNotContain("OutOfMemoryError");
    }

    @Test
    void batchThatMeetsMoreLargeRowsThanFitIsRefused() {
        Map<String, ?> callback = Map.of("url", service.url("/"), "headers", Map.of("X-Long", "x".repeat(900_000)));
        List<ObjectNode> jobs = IntStream.range(0, 40)
                .mapToObj(i -> Json.job("flaky", i).put("unique", "name" + i))
                .toList();
        jobs.forEach(job -> service.submit(job.deepCopy().putPOJO("callback", callback)));

        assertThat(service.post("/v1/batches", Json.batch(jobs)).problem(413)).contains("fewer");
        service.post("/v1/batches", Json.batch(jobs.subList(0, 20))).expect(202);
    }

    @Test
    void jobsWithLongCallbacksAreClaimedListedAndRemoved() {
        service.put("/v1/queues/default", Map.of("retention", Map.of("succeeded", "0s")))
                .expect(200);
        Map<String, ?> callback = Map.of("url", service.url("/"), "headers", Map.of("X-Long", "x".repeat(900_000)));
        for (int i = 0; i < 150; i++) {
            service.submit(Json.job("flaky", i).put("delay", "1s").putPOJO("callback", callback));
        }
        service.awaitCount("default", "queued", 150);

        List<JsonNode> claimed = new ArrayList<>();
        while (claimed.size() < 150) {
            claimed.addAll(worker.claim(worker.waitingAsk().put("max", 1000)));
        }
        assertThat(service.get("/v1/jobs?limit=1000")
                        .expect(200)
                        .json()
                        .path("items")
                        .size())
                .isBetween(1, 9);
        service.post("/v1/queues/default/pause").expect(200);
        assertThat(Claimer.statuses(worker.settleAll(
                        claimed.stream().map(Claimer::succeeded).toList())))
                .containsOnly("settled");

        service.awaitCount("default", "succeeded", 0);
        assertThat(service.count("default", "queued")).isEqualTo(150);
        assertThat(service.log()).doesNotContain("OutOfMemoryError");
    }
}
