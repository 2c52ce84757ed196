package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Service.Signal;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** SIGTERM, and the start after it. */
class ShutdownIT {

    @AutoClose
    private final Target target = new Target();

    @Test
    void drainTurnsCallersAwayAndLetsRunningJobsFinish() {
        try (Service service =
                Service.on(Store.SQLITE).with("sluice.drain", "10m").start()) {
            String queue = service.newQueue(Map.of("capacity", 2, "concurrency", 1, "maxWait", "5m"));
            Gate gate = target.hold("/running");
            String running = service.submit(job("/running").put("queue", queue));
            target.awaitCalls("/running", 1);
            String queued = service.submit(job("/queued").put("queue", queue));
            var producer = new Producer(service, "/v1/jobs", job("/refused").put("queue", queue));
            CompletableFuture<Reply> waiter = service.sendAsync("GET", "/v1/jobs/" + queued + "?wait=5m", null);
            service.letPass(Duration.ofMillis(100));

            service.signal(Signal.TERM);

            eventually().untilAsserted(() -> service.get("/q/health/ready").expect(503));
            assertThat(waiter.join().expect(200).json().path("state").asText()).isEqualTo("queued");
            assertThat(producer.awaitStatus()).isEqualTo(503);
            service.post("/v1/jobs", job("/refused")).problem(503);
            service.get("/q/health/live").expect(200);

            gate.open();

            assertThat(service.awaitExit()).isIn(0, 143);
            assertThat(service.log()).doesNotContain("ERROR", "\tat ");
            assertThat(target.calls("/queued")).isEmpty();
            service.restart();
            assertThat(service.awaitState(running, "succeeded").path("attempts"))
                    .hasSize(1);
            service.awaitState(queued, "succeeded");
            assertThat(target.calls()).extracting(Call::path).containsExactly("/running", "/queued");
        }
    }

    @Test
    void drainRenewsLeasesAndHandsBackUncountedWhatOutlastsIt() {
        Duration drain = Duration.ofSeconds(7);
        Setup setup = Service.on(Store.POSTGRES).with("sluice.lease", "3s").with("sluice.drain", drain);
        try (Service leaving = setup.start()) {
            Gate longerThanLease = target.hold("/long");
            target.on("/endless", call -> {
                if (call.number() > 1) {
                    call.reply(200);
                }
            });
            String finishing = leaving.submit(job("/long"));
            String handedBack = leaving.submit(retrying(1, job("/endless")));
            eventually().until(() -> target.inFlight() == 2);
            try (Service staying = setup.start()) {
                Instant signalled = Instant.now();
                leaving.signal(Signal.TERM);
                staying.letPass(Duration.ofSeconds(4));
                longerThanLease.open();
                leaving.awaitExit();

                assertThat(Duration.between(signalled, Instant.now())).isBetween(drain, drain.plusSeconds(8));
                staying.awaitState(finishing, "succeeded");
                staying.awaitState(handedBack, "succeeded");
                assertThat(target.calls("/long")).hasSize(1);
                assertThat(target.calls("/endless")).hasSize(2);
            }
        }
    }

    @Test
    void memoryStoreWorksOffItsQueueAndLogsWhatItLoses() {
        try (Service service =
                Service.on(Store.MEMORY).with("sluice.drain", "1m").start()) {
            String queue = service.newQueue(Map.of("concurrency", 1));
            Gate gate = target.hold("/queued");
            service.post("/v1/batches", batch(nCopies(5, job("/queued").put("queue", queue))))
                    .expect(202);
            service.submit(job("/tomorrow").put("delay", "1d"));
            int logged = service.log().length();

            service.signal(Signal.TERM);
            eventually().until(() -> !service.isReady());
            gate.open();
            service.awaitExit();

            assertThat(target.calls("/queued")).hasSize(5);
            assertThat(service.log().substring(logged)).containsPattern("WARN.* 1 ");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void everythingStoredIsThereAfterARestart(Store store) {
        try (Service service = Service.on(store).start()) {
            target.on("/flaky", call -> call.reply(call.number() == 1 ? 500 : 200, "noted"));
            JsonNode finished = service.run(retrying(2, job("/flaky")));
            String queue = service.newQueue(Map.of("capacity", 2, "whenFull", "reject", "rate", 50, "paused", true));
            ObjectNode awkward = job("/hook").put("queue", queue);
            awkward.withObject("input").putRawValue("body", new RawValue(PayloadsIT.AWKWARD_JSON));
            Client keyed = service.withHeader("Idempotency-Key", "order-7");
            String waiting = keyed.submit(awkward);
            ObjectNode batch =
                    batch(List.of(job("/member").put("queue", queue))).put("callback", target.url("/done"));
            String batchId = service.post("/v1/batches", batch).expect(202).id();
            JsonNode settings = service.get("/v1/queues/" + queue).json();

            service.restart();

            assertThat(service.job(finished.path("id").asText())).isEqualTo(finished);
            assertThat(service.get("/v1/queues/" + queue).json()).isEqualTo(settings);
            assertThat(keyed.submit(awkward)).isEqualTo(waiting);
            service.post("/v1/jobs", awkward).problem(429);
            assertThat(service.get("/v1/jobs/" + waiting).body()).contains(PayloadsIT.AWKWARD_JSON);
            service.post("/v1/queues/" + queue + "/resume").expect(200);
            assertThat(target.awaitCalls("/hook", 1).get(0).text()).isEqualTo(PayloadsIT.AWKWARD_JSON);
            assertThat(target.awaitCalls("/done", 1).get(0).json().path("id").asText())
                    .isEqualTo(batchId);
        }
    }

    private ObjectNode job(String path) {
        return httpJob(target.url(path)).put("timeout", "1h");
    }
}
