package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.time;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Reply;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeySettingsIT extends WithWorkers {

    @Test
    void anyKeyCanBePausedAndResumedByItsPath() {
        for (String key : List.of(
                "a/b #1 50%", "café", "List<Order> & \"Q1\"", "a+b;c=d?e", "host:443", "%2F", "x/pause", "a\\b")) {
            assertThat(service.post(path(key) + "/pause")
                            .expect(200)
                            .json()
                            .path("key")
                            .asText())
                    .isEqualTo(key);
            String held = service.submit(work().put("key", key));
            String free = service.submit(work().put("key", "other"));

            assertThat(workOff(1)).as(key).containsExactly(free);
            assertThat(other.claimAll()).isEmpty();
            assertThat(replica.get(path(key)).json().path("paused").asBoolean()).isTrue();

            replica.post(path(key) + "/resume").expect(200);
            assertThat(workOff(1)).as(key).containsExactly(held);
        }
    }

    @Test
    void listHasTheKeysWithUnfinishedJobsOrSettings() {
        service.submit(work().put("key", "done"));
        workOff(1);
        String oldest = service.submit(work().put("key", "busy"));
        submitAll(List.of(work().put("key", "busy"), work().put("key", "busy").put("delay", "1h"), work()));
        service.put(path("idle é"), Map.of("rate", 2)).expect(200);

        List<JsonNode> keys = replica.list("/v1/queues/" + queue + "/keys?limit=1");

        assertThat(keys).extracting(key -> key.path("key").asText()).containsExactlyInAnyOrder("busy", "idle é");
        JsonNode busy = replica.get(path("busy")).json();
        assertThat(keys).contains(busy);
        assertThat(busy.at("/counts/queued").asInt()).isEqualTo(2);
        assertThat(busy.at("/counts/scheduled").asInt()).isEqualTo(1);
        assertThat(time(busy, "/oldestQueuedAt")).isEqualTo(time(service.job(oldest), "/runAt"));
    }

    @Test
    void keysOwnConcurrencyReplacesTheQueuesUntilItIsDeleted() {
        configure(Map.of("keyConcurrency", 2));
        service.put(path("slow"), Map.of("concurrency", 1)).expect(200);
        service.put(path("fast"), Map.of("concurrency", 3)).expect(200);
        Stream.of("slow", "plain", "fast").forEach(key -> submitAll(nCopies(4, work().put("key", key))));

        List<JsonNode> claimed = other.claimAll();
        assertThat(claimed)
                .extracting(item -> item.path("key").asText())
                .containsExactlyInAnyOrder("slow", "plain", "plain", "fast", "fast", "fast");

        replica.delete(path("slow")).expect(204);
        List<JsonNode> more = worker.claimAll();
        assertThat(more).extracting(item -> item.path("key").asText()).containsExactly("slow");
        List.of(claimed, more).forEach(this::finish);
    }

    @Test
    void keysOwnCapacityRefusesOnlyItsSubmits() {
        configure(Map.of("whenFull", "reject"));
        service.put(path("small"), Map.of("capacity", 3)).expect(200);

        List<Reply> replies = postAtOnce(10, "/v1/jobs", work().put("key", "small"));

        assertThat(replies).filteredOn(reply -> reply.status() == 202).hasSize(3);
        assertThat(replies).filteredOn(reply -> reply.status() == 429).hasSize(7);
        service.submit(work().put("key", "other"));
    }

    @Test
    void keyRateSpacesOneKeysStartsAndItsOwnRateReplacesIt() {
        configure(Map.of("keyRate", 0.001));
        service.put(path("fast"), Map.of("rate", 4)).expect(200);
        submitAll(nCopies(3, job("/slow").put("key", "slow")));
        List<String> fast = submitAll(nCopies(9, job("/fast").put("key", "fast")));

        service.awaitCount(queue, "succeeded", 10);

        assertThat(target.calls("/slow")).hasSize(1);
        assertThat(Duration.between(
                        time(service.job(fast.get(0)), "/attempts/0/startedAt"),
                        time(service.job(fast.get(8)), "/attempts/0/startedAt")))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void keyRateHoldsWhenTheKeyRunsEmptyBetweenJobs() {
        configure(Map.of("keyRate", 0.001));
        service.submit(work().put("key", "a"));
        workOff(1);

        replica.submit(work().put("key", "a"));

        assertThat(other.claimAll()).isEmpty();
    }

    @Test
    void keyCanBePutBackAsItWasRead() {
        service.put(path("a"), Map.of("concurrency", 2, "rate", 0.5, "capacity", 9, "paused", true))
                .expect(200);
        JsonNode read = replica.get(path("a")).expect(200).json();

        assertThat(replica.put(path("a"), read).expect(200).json()).isEqualTo(read);
        assertThat(read.path("rate").asDouble()).isEqualTo(0.5);
    }

    @Test
    void wrongKeySettingIsRefusedByName() {
        for (String field : List.of("concurrency", "rate", "capacity", "concurency")) {
            assertThat(service.put(path("a"), Map.of(field, 0)).problem(400)).contains(field);
        }
        service.put(path("a\u0000b"), "{}").problem(400);
        service.put(path("k".repeat(257)), "{}").problem(400);
        service.get("/v1/queues/nowhere/keys").problem(404);
        service.post("/v1/queues/nowhere/keys/a/pause").problem(404);
    }

    private String path(String key) {
        return "/v1/queues/" + queue + "/keys/" + URLEncoder.encode(key, UTF_8).replace("+", "%20");
    }
}
