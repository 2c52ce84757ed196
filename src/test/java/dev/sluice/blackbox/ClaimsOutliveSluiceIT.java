package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.beat;
import static dev.sluice.blackbox.harness.Claimer.items;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.blackbox.harness.Json.time;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Service.Signal;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What becomes of workers' claims when the service stops, dies or is short of memory. */
class ClaimsOutliveSluiceIT {

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void claimOutlivesADeathOfSluiceThatLastsTwoLeases(Store store) {
        try (Service service = Service.on(store).start()) {
            var worker = new Claimer(service, "patient", "encode");
            worker.claimAll();
            String kept = service.submit(retrying(1, Json.job("encode", 1)));
            String abandoned = service.submit(retrying(1, Json.job("encode", 2)));
            JsonNode item =
                    worker.claim(worker.ask().put("max", 2).put("lease", "4s")).get(0);

            service.kill();
            eventually()
                    .until(() -> Instant.now().isAfter(time(item, "/leaseUntil").plusSeconds(4)));
            service.restart();
            service.letPass(Duration.ofMillis(300));

            assertThat(worker.heartbeat(beat(item))).isEqualTo("held");
            assertThat(worker.settle(succeeded(item).put("result", "done"))).isEqualTo("settled");
            assertThat(service.awaitState(kept, "succeeded").path("attempts")).hasSize(1);
            assertThat(service.awaitState(abandoned, "failed").path("error").asText())
                    .contains("patient");
        }
    }

    @Test
    void drainEndsWaitingClaimsAndStillTakesHeartbeatsAndSettles() {
        try (var target = new Target();
                Service service = Service.on(Store.SQLITE).start()) {
            var worker = new Claimer(service, "busy", "encode");
            worker.claimAll();
            String settled = service.submit(Json.job("encode", 1));
            String held = service.submit(Json.job("encode", 2));
            List<JsonNode> claimed = worker.claimAll();
            var keepsTheDrainOpen = target.hold("/slow");
            service.submit(Json.httpJob(target.url("/slow")));
            target.awaitCalls("/slow", 1);
            CompletableFuture<Reply> poll =
                    service.sendAsync("POST", "/v1/claims", worker.named("idle").waitingAsk());
            eventually().until(() -> service.list("/v1/workers").size() == 2);

            service.signal(Signal.TERM);

            assertThat(items(poll.join())).isEmpty();
            service.post("/v1/claims", worker.ask()).problem(503);
            assertThat(worker.heartbeat(beat(claimed.get(1)))).isEqualTo("held");
            assertThat(worker.settle(succeeded(claimed.get(0)))).isEqualTo("settled");
            keepsTheDrainOpen.open();
            service.awaitExit();
            service.restart();
            assertThat(service.state(settled)).isEqualTo("succeeded");
            assertThat(worker.settle(succeeded(claimed.get(1)))).isEqualTo("settled");
            assertThat(service.job(held).path("attempts")).hasSize(1);
        }
    }

    @Test
    void claimForMoreInputThanTheHeapHoldsGetsFewerJobs() {
        try (Service service = Service.on(Store.SQLITE).heap("128m").start()) {
            var worker = new Claimer(service, "greedy", "encode");
            worker.claimAll();
            ObjectNode job = Json.job("encode", List.of("x".repeat(1_000_000)));
            for (int jobs = 0; jobs < 150; jobs++) {
                service.submit(job);
            }

            for (int left = 150; left > 0; ) {
                List<JsonNode> claimed = worker.claimAll();
                assertThat(claimed).hasSizeBetween(1, 17);
                worker.settleAll(claimed.stream().map(Claimer::succeeded).toList())
                        .expect(200);
                left -= claimed.size();
            }

            assertThat(service.count("default", "succeeded")).isEqualTo(150);
            assertThat(service.log()).doesNotContain("OutOfMemoryError");
        }
    }
}
