package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator sees: probes, metrics, the log and the OpenAPI document. */
class OperationsIT {

    @AutoClose
    private static Service service;

    @AutoClose
    private final Target target = new Target();

    @BeforeAll
    static void start() {
        service = Service.on(Store.MEMORY)
                .with("sluice.queue.capacity", 77)
                .with("sluice.producers.max-count", 2)
                .with("sluice.producers.max-bytes", "100K")
                .start();
    }

    @ParameterizedTest
    @ValueSource(strings = {"live", "ready", "started"})
    void probeIsUp(String probe) {
        assertThat(service.get("/q/health/" + probe)
                        .expect(200)
                        .json()
                        .path("status")
                        .asText())
                .isEqualTo("UP");
    }

    @Test
    void memoryStoreSaysThatItLosesItsJobs() {
        assertThat(service.log()).containsPattern("(?i)memory.*los[et]");
    }

    @Test
    void settingsGiveQueuesTheirDefaults() {
        for (String queue : List.of("default", service.newQueue(Map.of()))) {
            assertThat(service.get("/v1/queues/" + queue)
                            .json()
                            .path("capacity")
                            .asInt())
                    .isEqualTo(77);
        }
    }

    @Test
    void waitingProducersAreBoundedInCountAndInBytes() {
        String queue = service.newQueue(Map.of("capacity", 1, "maxWait", "5m", "paused", true));
        ObjectNode job = httpJob(target.url("/hook")).put("queue", queue);
        ObjectNode heavy = job.deepCopy();
        heavy.withObject("input").put("body", "x".repeat(200_000));
        service.submit(job);

        service.post("/v1/jobs", heavy).problem(429);
        List<CompletableFuture<Reply>> three = Stream.generate(() -> service.sendAsync("POST", "/v1/jobs", job))
                .limit(3)
                .toList();
        eventually().until(() -> three.stream().anyMatch(CompletableFuture::isDone));
        service.post("/v1/queues/" + queue + "/resume").expect(200);

        assertThat(three).extracting(reply -> reply.join().status()).containsExactlyInAnyOrder(202, 202, 429);
        service.awaitCount(queue, "succeeded", 3);
    }

    @Test
    void gaugesShowDepthCapacityAndTheOldestWait() {
        String queue = service.newQueue(Map.of("capacity", 5, "suspendedCapacity", 7, "paused", true));
        ObjectNode job = httpJob(target.url("/hook")).put("queue", queue);
        service.submit(job);
        service.submit(job);
        service.submit(job.put("delay", "1h"));

        eventually().untilAsserted(() -> {
            assertThat(metric("sluice_jobs", queue, "state=\"queued\"")).isEqualTo(2);
            assertThat(metric("sluice_jobs", queue, "state=\"scheduled\"")).isEqualTo(1);
            assertThat(metric("sluice_queue_capacity", queue, "")).isEqualTo(5);
            assertThat(metric("sluice_queue_suspended_capacity", queue, "")).isEqualTo(7);
            assertThat(metric("sluice_queue_oldest_waiting_seconds", queue, "")).isPositive();
        });

        service.post("/v1/queues/" + queue + "/resume").expect(200);
        eventually().untilAsserted(() -> {
            assertThat(metric("sluice_jobs", queue, "state=\"succeeded\"")).isEqualTo(2);
            assertThat(metric("sluice_queue_oldest_waiting_seconds", queue, "")).isZero();
        });
    }

    @Test
    void countersAndHistogramsFollowTheJobs() {
        String queue = service.newQueue(Map.of("capacity", 1, "whenFull", "reject"));
        target.on("/flaky", call -> call.replyAfter(Duration.ofMillis(100), call.number() == 1 ? 500 : 200));
        ObjectNode job =
                retrying(2, httpJob(target.url("/flaky")).put("queue", queue).put("key", "tenant-4711"));
        String id = service.run(job).path("id").asText();
        service.submit(job.put("delay", "1h"));
        service.post("/v1/jobs", job).problem(429);

        eventually().untilAsserted(() -> {
            assertThat(metric("sluice_jobs_accepted_total", queue, "")).isEqualTo(2);
            assertThat(metric("sluice_jobs_refused_total", queue, "")).isEqualTo(1);
            assertThat(metric("sluice_attempts_total", queue, "type=\"http\"")).isEqualTo(2);
            assertThat(metric("sluice_attempts_total", queue, "outcome=\"succeeded\""))
                    .isEqualTo(1);
            assertThat(metric("sluice_job_wait_seconds_bucket", queue, "le=\"+Inf\""))
                    .isEqualTo(2);
            assertThat(metric("sluice_job_run_seconds_bucket", queue, "le=\"+Inf\""))
                    .isEqualTo(2);
            assertThat(metric("sluice_job_run_seconds_sum", queue, "")).isGreaterThanOrEqualTo(0.19);
        });
        assertThat(service.get("/q/metrics").body()).doesNotContain("tenant-4711", "/flaky", id);
    }

    @Test
    void deletedQueueLosesItsSeriesAndItsNamesakeStartsAnew() {
        String queue = service.newQueue(Map.of());
        ObjectNode job = httpJob(target.url("/hook")).put("queue", queue);
        service.run(job);
        service.run(job);
        assertThat(metric("sluice_jobs_accepted_total", queue, "")).isEqualTo(2);

        service.delete("/v1/queues/" + queue).expect(204);
        eventually().until(() -> !service.get("/q/metrics").body().contains('"' + queue + '"'));
        service.put("/v1/queues/" + queue, Map.of());
        service.run(job);

        eventually().untilAsserted(() -> {
            assertThat(metric("sluice_jobs_accepted_total", queue, "")).isEqualTo(1);
            assertThat(metric("sluice_attempts_total", queue, "")).isEqualTo(1);
            assertThat(metric("sluice_jobs", queue, "state=\"succeeded\"")).isEqualTo(3); // They outlive it.
        });
    }

    @Test
    void eachFailedAttemptLogsOneLine() {
        String url = target.on("/down", call -> call.reply(503, "first line\nsecond line"));
        long before = service.log().lines().count();

        String id = service.run(retrying(3, httpJob(url))).path("id").asText();

        eventually()
                .untilAsserted(() -> assertThat(service.log().lines().skip(before))
                        .hasSize(3)
                        .allSatisfy(line -> assertThat(line).contains(id, "503")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "post /v1/jobs",
                "get /v1/jobs",
                "get /v1/jobs/{id}",
                "post /v1/jobs/{id}/cancel",
                "post /v1/jobs/{id}/retry",
                "post /v1/reports",
                "post /v1/batches",
                "get /v1/batches/{id}",
                "post /v1/batches/{id}/cancel",
                "post /v1/batches/{id}/retry",
                "get /v1/queues",
                "get /v1/queues/{name}",
                "put /v1/queues/{name}",
                "delete /v1/queues/{name}",
                "post /v1/queues/{name}/pause",
                "post /v1/queues/{name}/resume",
                "post /v1/queues/{name}/retry",
                "get /v1/schedules",
                "get /v1/schedules/{name}",
                "put /v1/schedules/{name}",
                "delete /v1/schedules/{name}",
                "post /v1/schedules/{name}/run",
                "get /v1/cron"
            })
    void openApiDescribesTheRoute(String route) {
        String[] methodAndPath = route.split(" ", 2);
        JsonNode document = service.get("/q/openapi?format=json").expect(200).json();

        JsonNode operation = document.path("paths").path(methodAndPath[1]).path(methodAndPath[0]);

        assertThat(operation.path("summary").asText()).isNotBlank();
        assertThat(operation.path("responses").fieldNames()).toIterable().anyMatch(status -> status.startsWith("2"));
        assertThat(operation.findValuesAsText("$ref"))
                .allMatch(ref -> document.at(ref.substring(1)).isObject());
    }

    @ParameterizedTest
    @CsvSource({
        "post, /v1/jobs, input",
        "post, /v1/batches, jobs",
        "post, /v1/jobs/cancel, filter",
        "post, /v1/jobs/retry, filter",
        "post, /v1/jobs/delete, filter",
        "post, /v1/claims, types",
        "post, /v1/claims/heartbeat, items",
        "post, /v1/claims/settle, items",
        "post, /v1/claims/stop, worker",
        "put, /v1/queues/{name}, whenFull",
        "put, /v1/queues/{name}/keys/{key}, rate",
        "put, /v1/schedules/{name}, cron",
        "put, /v1/types/{name}, retry"
    })
    void openApiDescribesTheBody(String method, String path, String field) {
        JsonNode document = service.get("/q/openapi?format=json").expect(200).json();

        JsonNode body = document.path("paths").path(path).path(method).path("requestBody");
        String schema =
                body.path("content").path("application/json").at("/schema/$ref").asText();

        assertThat(document.at(schema.substring(1)).path("properties").fieldNames())
                .toIterable()
                .contains(field);
    }

    @Test
    void healthListsOnlyTheChecksThatMatter() {
        assertThat(service.get("/q/health").expect(200).json().findValuesAsText("name"))
                .containsExactlyInAnyOrder("consumer", "store", "accepting", "Graceful Shutdown");
    }

    /** The sum of the queue's series that have this label, or NaN if there is none. */
    private static double metric(String name, String queue, String label) {
        return service.get("/q/metrics")
                .expect(200)
                .body()
                .lines()
                .filter(line ->
                        line.startsWith(name + "{") && line.contains("queue=\"" + queue) && line.contains(label))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .reduce(Double::sum)
                .orElse(Double.NaN);
    }
}
