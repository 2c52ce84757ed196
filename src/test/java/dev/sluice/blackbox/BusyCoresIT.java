package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.strings;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Other work goes on while 5,000 reports, far more than can finish here, keep every core busy. */
class BusyCoresIT {
    private static final Duration LEASE = Duration.ofSeconds(3);
    private static final int REPORTS = 5_000;

    @AutoClose
    private static Target target;

    @AutoClose
    private static Service service;

    private static String reports;

    @BeforeAll
    static void floodTheComputeLane() {
        service = Service.on(Store.POSTGRES)
                .with("sluice.lease", LEASE.toSeconds() + "s")
                .start();
        target = new Target();
        Buffer rows = Buffer.buffer("x\n" + "1.5\n".repeat(1_000_000));
        String url = target.on("/rows.csv", call -> call.response().end(rows));
        JsonNode report = job("report", Map.of("urls", nCopies(20, url), "metrics", List.of("sum:x")));
        reports = service.post("/v1/batches", batch(nCopies(REPORTS, report)))
                .expect(202)
                .id();
        target.awaitCalls("/rows.csv", Runtime.getRuntime().availableProcessors());
    }

    @AfterEach
    void reportsAreStillBeingWorkedOff() {
        JsonNode counts = service.get("/v1/batches/" + reports).json().required("counts");
        assertThat(counts.path("queued").asInt()).isGreaterThan(REPORTS / 2);
        assertThat(counts.path("scheduled").asInt() + counts.path("failed").asInt())
                .isZero();
    }

    @Test
    void fetchesBehindTheReportsDoNotWaitForThem() {
        JsonNode fetch = job("fetch", Map.of("urls", List.of(target.url("/page"))));

        JsonNode batch = service.post("/v1/batches", batch(nCopies(20, fetch)))
                .expect(202)
                .json();

        assertThat(strings(batch.required("jobs"))).hasSize(20).allSatisfy(id -> service.awaitState(id, "succeeded"));
    }

    @Test
    void healthyJobKeepsItsLeaseFiveTimesOver() {
        Gate gate = target.hold("/long");
        String id = service.submit(httpJob(target.url("/long")).put("timeout", "1h"));
        target.awaitCalls("/long", 1);

        service.letPass(LEASE.multipliedBy(5));
        gate.open();

        assertThat(service.awaitState(id, "succeeded").get("attempts")).hasSize(1);
        assertThat(target.calls("/long")).hasSize(1);
    }
}
