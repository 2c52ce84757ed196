package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.blackbox.harness.Json.time;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A queue's settings, pause and limits on running. */
class QueuesIT extends OnEveryStore {

    @Test
    void newQueueHasTheDefaults() {
        JsonNode read = read();

        assertThat(read.path("capacity").asInt()).isEqualTo(10_000);
        assertThat(read.path("whenFull").asText()).isEqualTo("wait");
        assertThat(read.path("maxWait").asText()).isEqualTo("10s");
        assertThat(read.path("concurrency").asInt()).isEqualTo(1000);
        assertThat(read.path("keyConcurrency").asInt()).isEqualTo(100);
        assertThat(read.hasNonNull("keyCapacity")).isFalse();
        assertThat(read.hasNonNull("rate")).isFalse();
        assertThat(read.required("paused").asBoolean()).isFalse();
        assertThat(read.path("counts")).isEqualTo(Json.parse("""
                {"scheduled": 0, "queued": 0, "running": 0, "succeeded": 0, "failed": 0, "cancelled": 0}"""));
    }

    @Test
    void whatAGetReturnsCanBePutBack() {
        configure(Map.of("capacity", 5, "whenFull", "reject", "maxWait", "250ms", "keyCapacity", 2, "rate", 0.5));
        pause();
        service.submit(job("/hook"));
        JsonNode before = read();

        service.put("/v1/queues/" + queue, before).expect(200);

        assertThat(before.path("rate").asDouble()).isEqualTo(0.5);
        assertThat(read()).isEqualTo(before);
    }

    @Test
    void putResetsOmittedFieldsButKeepsThePause() {
        configure(Map.of("capacity", 5, "rate", 3, "paused", true));

        configure(Map.of("concurrency", 2));

        JsonNode read = read();
        assertThat(read.path("concurrency").asInt()).isEqualTo(2);
        assertThat(read.path("capacity").asInt()).isEqualTo(10_000);
        assertThat(read.hasNonNull("rate")).isFalse();
        assertThat(read.path("paused").asBoolean()).isTrue();
    }

    @Test
    void onlyAnEmptyQueueCanBeDeleted() {
        String other = service.newQueue(Map.of());
        String path = "/v1/queues/" + other;
        String id = replica.submit(job("/hook").put("queue", other).put("delay", "1h"));

        service.delete(path).problem(409);
        service.post("/v1/jobs/" + id + "/cancel").expect(200);
        service.delete(path).expect(204);

        replica.get(path).problem(404);
        assertThat(replica.post("/v1/jobs", job("/hook").put("queue", other)).problem(400))
                .contains(other);
    }

    @Test
    void defaultQueueAlwaysExists() {
        assertThat(service.delete("/v1/queues/default").problem(409)).contains("default");

        assertThat(service.run(httpJob(target.url("/hook"))).path("queue").asText())
                .isEqualTo("default");
    }

    @Test
    void pausedQueueAcceptsAndFinishesButStartsNothing() {
        Gate gate = target.hold("/running");
        String running = service.submit(job("/running"));
        service.awaitState(running, "running");

        pause();
        String waiting = replica.submit(job("/waiting"));
        gate.open();
        service.awaitState(running, "succeeded");
        replica.letPass(Duration.ofMillis(100));

        assertThat(service.state(waiting)).isEqualTo("queued");
        resume();
        service.awaitState(waiting, "succeeded");
    }

    @Test
    void concurrencyIsExactAndARaiseTakesEffectAtOnce() {
        configure(Map.of("concurrency", 3));
        Gate gate = target.hold("/hook");
        postAtOnce(30, "/v1/jobs", job("/hook"));
        target.awaitCalls("/hook", 3);
        replica.letPass(Duration.ofMillis(100));
        assertThat(target.calls()).hasSize(3);
        assertThat(service.count(queue, "queued")).isEqualTo(27);

        configure(Map.of("concurrency", 5));

        target.awaitCalls("/hook", 5);
        gate.open();
        service.awaitCount(queue, "succeeded", 30);
        assertThat(target.peakConcurrency()).isEqualTo(5);
    }

    @Test
    void rateSpreadsStartsEvenlyRetriesIncluded() {
        configure(Map.of("rate", 20));
        target.on("/flaky", call -> call.reply(call.attempt() == 1 ? 500 : 200));

        postAtOnce(15, "/v1/jobs", retrying(2, job("/flaky")));
        service.awaitCount(queue, "succeeded", 15);

        List<Instant> starts = starts();
        assertThat(starts).hasSize(30);
        assertThat(Duration.between(starts.get(0), starts.get(29))).isGreaterThan(Duration.ofMillis(1300));
        for (int i = 6; i < starts.size(); i++) {
            assertThat(Duration.between(starts.get(i - 6), starts.get(i))).isGreaterThan(Duration.ofMillis(150));
        }
    }

    @Test
    void rateMayBeAFraction() {
        configure(Map.of("rate", 0.8));

        submitAll(nCopies(2, job("/hook")));
        service.awaitCount(queue, "succeeded", 2);

        List<Instant> starts = starts();
        assertThat(Duration.between(starts.get(0), starts.get(1))).isGreaterThan(Duration.ofMillis(1100));
    }

    private JsonNode read() {
        return replica.get("/v1/queues/" + queue).expect(200).json();
    }

    /** By the store's record, since calls that left evenly can reach a busy target in a bunch. */
    private List<Instant> starts() {
        return ids(service.list("/v1/jobs?queue=" + queue)).stream()
                .flatMap(id -> service.job(id).path("attempts").valueStream())
                .map(attempt -> time(attempt, "/startedAt"))
                .sorted()
                .toList();
    }
}
