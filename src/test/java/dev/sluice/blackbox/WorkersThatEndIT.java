package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.items;
import static dev.sluice.blackbox.harness.Claimer.outcome;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Reply;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What the protocol does for a worker that stops or crashes. */
class WorkersThatEndIT extends WithWorkers {

    @Test
    void stopOnAnyReplicaEndsTheWaitingClaimsOfThatWorkerAlone() {
        CompletableFuture<Reply> stopped =
                service.sendAsync("POST", "/v1/claims", worker.ask().put("wait", "5m"));
        CompletableFuture<Reply> staying = replica.sendAsync("POST", "/v1/claims", other.waitingAsk());
        eventually().until(() -> service.get("/v1/workers?limit=1000").body().contains(other.name()));

        eventually().until(() -> {
            replica.post("/v1/claims/stop", Map.of("worker", worker.name())).expect(200);
            return stopped.isDone();
        });
        String id = service.submit(work());

        assertThat(items(stopped.join())).isEmpty();
        assertThat(ids(items(staying.join()))).containsExactly(id);
        finish(items(staying.join()));
        assertThat(service.post("/v1/claims/stop", "{}").problem(400)).contains("worker");
    }

    @Test
    void jobsLostTwiceComeOneToAClaimAndAlone() {
        String before = service.submit(retrying(5, work()));
        JsonNode held = worker.next();
        List<String> suspects = List.of(service.submit(retrying(5, work())), service.submit(retrying(5, work())));
        crashAll(2);
        crashAll(2);
        worker.settle(outcome(held, "released"));
        String after = service.submit(work());

        List<JsonNode> first = claimShared();
        assertThat(ids(first)).containsExactly(before);
        for (String suspect : suspects) {
            assertThat(other.claimAll()).singleElement().satisfies(item -> {
                assertThat(item.path("id").asText()).isEqualTo(suspect);
                assertThat(item.path("alone").asBoolean()).isTrue();
                finish(List.of(item));
            });
        }
        List<JsonNode> last = claimShared();
        assertThat(ids(last)).containsExactly(after);
        finish(List.of(first.get(0), last.get(0)));
    }

    @Test
    void lastAttemptAfterALostLeaseIsAloneHoweverOftenItIsReleased() {
        service.submit(retrying(2, work()));
        worker.next("1s");

        for (int releases = 0; releases < 12; releases++) {
            JsonNode item = other.next();
            assertThat(item.path("alone").asBoolean()).isTrue();
            other.settle(outcome(item, "released"));
        }
    }

    @Test
    void crashUsesAnAttemptAndAnOrdinaryFailureClearsTheJob() {
        String id = service.submit(retrying(3, work()));
        crashAll(1);
        assertThat(service.job(id).path("error").asText()).isEqualTo("its process was lost: killed by SIGSEGV");
        worker.settle(failed(worker.next(), "no such order"));

        crashAll(1);

        assertThat(service.state(id)).isEqualTo("failed");
    }

    private void crashAll(int jobs) {
        service.awaitCount(queue, "queued", jobs);
        worker.settleAll(claimShared().stream()
                        .map(item -> failed(item, "killed by SIGSEGV").put("crashed", true))
                        .toList())
                .expect(200);
        eventually().until(() -> service.count(queue, "scheduled") == 0);
    }

    private List<JsonNode> claimShared() {
        List<JsonNode> items = worker.claimAll();
        assertThat(items).isNotEmpty().noneMatch(item -> item.has("alone"));
        return items;
    }
}
