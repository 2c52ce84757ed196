package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.DatabaseProxy;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** PostgreSQL goes away and comes back, and the service is not restarted. */
class OutageIT {

    @AutoClose
    private static DatabaseProxy network;

    @AutoClose
    private static Service service;

    @AutoClose
    private final Target target = new Target();

    @BeforeAll
    static void start() {
        network = new DatabaseProxy();
        // Every cut is short beside this lease.
        service = behindProxy().with("sluice.lease", "2m").heap("512m").start();
    }

    @AfterEach
    void mend() {
        network.restore();
        service.awaitReady();
    }

    @Test
    void resetConnectionsAreRiddenOut() {
        rideOut(network::reset);
    }

    @Test
    void silenceIsRiddenOut() {
        rideOut(network::silence);
    }

    @Test
    void restartOfTheDatabaseIsRiddenOut() {
        Gate gate = target.hold("/running");
        String running = service.submit(job("/running"));
        target.awaitCalls("/running", 1);

        Postgres.restart();
        gate.open();

        awaitSucceeded(service, running);
        assertThat(target.calls("/running")).hasSize(1);
        awaitSucceeded(service, resend(service.withHeader("Idempotency-Key", "after-restart"), job("/new")));
    }

    @Test
    void replicaThatCannotRenewItsLeaseAbortsItsOwnAttempt() {
        try (Service cutOff = behindProxy().with("sluice.lease", "2s").start()) {
            Gate gate = target.hold("/running");
            String id = cutOff.submit(retrying(5, job("/running")));
            target.awaitCalls("/running", 1);

            network.reset();

            eventually().untilAsserted(() -> assertThat(target.inFlight()).isZero());
            gate.open();
            network.restore();
            awaitSucceeded(cutOff, id);
            assertThat(target.calls()).hasSize(2);
        }
    }

    @Test
    void eachOfTwentyOfTheLargestBatchesOnASlowLinkIsStoredOrToldToComeBack() {
        String queue = service.newQueue(Map.of("paused", true));
        service.put("/v1/types/large", Map.of()).expect(200);
        ObjectNode member =
                Json.job("large", Map.of("text", "x".repeat(1_040_000))).put("queue", queue);
        byte[] batch = Json.text(Json.batch(nCopies(16, member))).getBytes(UTF_8);
        network.slowDown();

        List<Reply> replies =
                Stream.generate(() -> service.sendAsync("POST", "/v1/batches", batch)).limit(20).toList().stream()
                        .map(CompletableFuture::join)
                        .toList();

        network.restore();
        awaitSucceeded(service, resend(service.withHeader("Idempotency-Key", "after-batches"), job("/new")));
        assertThat(replies).extracting(Reply::status).isSubsetOf(202, 429, 503).contains(202);
        replies.stream()
                .filter(reply -> reply.status() == 202)
                .forEach(reply -> assertThat(service.get("/v1/batches/" + reply.id())
                                .json()
                                .path("total")
                                .asInt())
                        .isEqualTo(16));
        assertThat(service.count(queue, "queued") % 16).isZero();
    }

    private void rideOut(Runnable cut) {
        Gate gate = target.hold("/running");
        String running = service.submit(job("/running"));
        target.awaitCalls("/running", 1);
        Client keyed = service.withHeader("Idempotency-Key", UUID.randomUUID().toString());
        long logged = service.log().lines().count();

        cut.run();
        gate.open();

        List<CompletableFuture<Reply>> refused = Stream.generate(
                        () -> keyed.sendAsync("POST", "/v1/jobs", job("/resent")))
                .limit(50)
                .toList();
        CompletableFuture<Reply> read = service.sendAsync("GET", "/v1/jobs/" + running, null);
        refused.forEach(reply -> reply.join().problem(503));
        read.join().problem(503);
        eventually().untilAsserted(() -> service.get("/q/health/ready").expect(503));
        service.get("/q/health/live").expect(200);

        network.restore();

        awaitSucceeded(service, resend(keyed, job("/resent")));
        awaitSucceeded(service, running);
        assertThat(target.calls()).extracting(Call::path).containsExactly("/running", "/resent");
        assertThat(service.log().lines().skip(logged)).hasSizeBetween(1, 20);
    }

    /** Each connection that died unnoticed may still cost one 503. */
    private static String resend(Client keyed, ObjectNode job) {
        return eventually()
                .until(() -> keyed.post("/v1/jobs", job), reply -> reply.status() != 503)
                .expect(202)
                .id();
    }

    private static void awaitSucceeded(Client client, String id) {
        eventually().untilAsserted(() -> assertThat(client.state(id)).isEqualTo("succeeded"));
    }

    private static Setup behindProxy() {
        return Service.on(Store.POSTGRES).with("sluice.postgres.url", network.url(Postgres.newDatabase()));
    }

    private ObjectNode job(String path) {
        return httpJob(target.url(path)).put("timeout", "1h");
    }
}
