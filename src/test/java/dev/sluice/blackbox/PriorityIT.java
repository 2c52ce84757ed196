package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Json.ids;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which job starts next, and which never does. */
class PriorityIT extends WithWorkers {

    @Test
    void higherPriorityStartsFirstAndEqualOnesInOrder() {
        List<String> ids = submitAll(Stream.of(0, -10, 10, 0, 3, 10)
                .map(priority -> work().put("priority", priority))
                .toList());

        assertThat(workOff(6).stream().map(ids::indexOf)).containsExactly(2, 5, 4, 0, 3, 1);
    }

    @Test
    void priorityBindsSluicesOwnJobs() {
        configure(Map.of("concurrency", 1, "paused", true));
        submitAll(List.of(
                job("/low").put("priority", -1), job("/plain"), job("/high").put("priority", 1)));

        resume();

        service.awaitCount(queue, "succeeded", 3);
        assertThat(target.calls()).extracting(Call::path).containsExactly("/high", "/plain", "/low");
    }

    @Test
    void keysTakeTurnsWithinAPriority() {
        submitAll(nCopies(2, work().put("key", "low")));
        submitAll(nCopies(3, work().put("key", "a").put("priority", 5)));
        submitAll(nCopies(3, work().put("key", "b").put("priority", 5)));

        assertThat(workOff(8).stream().map(id -> service.job(id).path("key").asText()))
                .containsExactly("a", "b", "a", "b", "a", "b", "low", "low");
    }

    @Test
    void urgentJobOfAFullKeyHoldsUpNoOther() {
        configure(Map.of("keyConcurrency", 1));
        List<String> urgent = submitAll(nCopies(2, work().put("key", "a").put("priority", 10)));
        String plain = service.submit(work().put("key", "b"));

        List<JsonNode> claimed = other.claimAll();

        assertThat(ids(claimed)).containsExactly(urgent.get(0), plain);
        finish(claimed);
    }

    @Test
    void jobThatWaitsTooLongExpiresAndCallsBack() {
        String id = service.submit(work().put("expires", "200ms").put("callback", target.url("/done")));

        JsonNode job = replica.awaitState(id, "cancelled");

        assertThat(job.path("error").asText()).contains("expired");
        assertThat(job.path("attempts")).isEmpty();
        assertThat(other.claimAll()).isEmpty();
        assertThat(target.awaitCalls("/done", 1).get(0).json().path("state").asText())
                .isEqualTo("cancelled");
    }

    @Test
    void jobExpiresInAPausedQueueAndWhileItWaitsToRetry() {
        String retrying = service.submit(work().put("expires", "2s"));
        worker.settle(failed(worker.next(), "busy").put("retryAfter", "30m"));
        pause();
        String paused = service.submit(
                job("/hook").put("expiresAt", Instant.now().plusSeconds(1).toString()));

        for (String id : List.of(retrying, paused)) {
            assertThat(replica.awaitState(id, "cancelled").path("error").asText())
                    .contains("expired");
        }
    }

    @Test
    void attemptThatHasStartedMayEndPastTheExpiry() {
        String id = service.submit(work().put("expires", "2s"));
        JsonNode item = worker.next();

        service.letPass(Duration.ofSeconds(2));

        finish(List.of(item));
        assertThat(service.state(id)).isEqualTo("succeeded");
    }

    @Test
    void wrongPriorityOrExpiryIsRefusedByName() {
        assertThat(refusal(work().put("priority", 11))).contains("priority");
        assertThat(refusal(work().put("priority", -11))).contains("priority");
        assertThat(refusal(work().put("priority", 1.5))).contains("priority");
        assertThat(refusal(work().put("expires", "soon"))).contains("expires");
        assertThat(refusal(work().put("expiresAt", "tomorrow"))).contains("expiresAt");
        assertThat(refusal(work().put("expires", "1h").put("expiresAt", "2035-01-01T00:00:00Z")))
                .contains("expiresAt");
    }

    private String refusal(ObjectNode job) {
        return service.post("/v1/jobs", job).problem(400);
    }
}
