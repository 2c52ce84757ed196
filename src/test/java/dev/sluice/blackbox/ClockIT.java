package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.blackbox.harness.WallClock;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The clock is set: the process's, or on PostgreSQL the database's or one replica's. No test outlasts the jump. */
class ClockIT {
    private static final Duration DAY = Duration.ofDays(1);

    @AutoClose
    private final WallClock clock = new WallClock();

    @AutoClose
    private final Target target = new Target();

    private Postgres database;
    private Service service;
    private Setup setup;

    @AfterEach
    void stop() {
        Optional.ofNullable(service).ifPresent(Service::close);
        Optional.ofNullable(database).ifPresent(Postgres::close);
    }

    @ParameterizedTest
    @EnumSource(Store.class)
    void everythingGoesOnWhenTheClockGoesBack(Store store) {
        start(store);
        Runnable allGoesOn = beginWaits();

        clock.set(DAY.negated());

        allGoesOn.run();
        assertThat(service.log()).containsOnlyOnce("clock has gone back");
    }

    @Test
    void everythingGoesOnWhenTheClockGoesBackBetweenTwoStarts() {
        start(Store.SQLITE);
        Runnable allGoesOn = beginWaits();
        service.kill();

        clock.set(Duration.ofHours(-1));
        service.restart();

        allGoesOn.run();
    }

    @Test
    void everythingGoesOnWhenTheClockOfOneReplicaGoesBack() {
        setup = Service.on(Store.POSTGRES).with("sluice.lease", "3s");
        try (Service other = setup.start()) {
            clock.environment().forEach(setup::env);
            service = setup.start();
            Runnable allGoesOn = beginWaits();

            clock.set(DAY.negated());

            // The other would do the work for both.
            other.stop();
            allGoesOn.run();
        }
    }

    @Test
    void replicasLeaseOutlastsALeapForwardAndStillRunsOutAfterASetback() {
        start(Store.POSTGRES);
        var gate = target.hold("/running");
        String id = service.submit(Json.retrying(3, job("default", "/running").put("timeout", "1h")));
        target.awaitCalls("/running", 1);

        try (Service other = setup.start()) {
            other.letPass(Duration.ofSeconds(2));

            clock.set(DAY);

            other.letPass(Duration.ofSeconds(2));
            assertThat(service.job(id).path("attempts")).hasSize(1);

            service.kill();
            clock.set(Duration.ZERO);

            target.awaitCalls("/running", 2);
            gate.open();
            other.awaitState(id, "succeeded");
        }
    }

    /** Begins one wait of each kind, and gives the check that they all end. */
    private Runnable beginWaits() {
        Instant tomorrow = Instant.now().plus(DAY);
        String onTheWall = service.submit(job("default", "/never").put("runAt", tomorrow.toString()));
        JsonNode runAt = service.job(onTheWall).get("runAt");
        schedule("often", "* * * * * *");
        JsonNode nextDaily = schedule("daily", "0 3 29 2 *").get("nextRunAt");
        target.awaitCalls("/often", 1);
        Claimer worker = worker("leased");
        String paused = service.newQueue(Map.of("paused", true));
        service.submit(job(paused, "/never"));
        String swept = service.newQueue(Map.of("retention", Map.of("succeeded", "4s")));
        String broken = service.newQueue(Map.of("breaker", Map.of("failures", 1, "cooldown", "4s")));
        List<String> limited =
                List.of(service.newQueue(Map.of("rate", 0.25)), service.newQueue(Map.of("keyRate", 0.25)));

        List<String> jobs = new ArrayList<>();
        for (String queue : limited) {
            service.run(job(queue, "/hook").put("key", "k"));
            jobs.add(service.submit(job(queue, "/hook").put("key", "k")));
        }
        service.submit(job(swept, "/hook"));
        service.post("/v1/batches", Json.batch(List.of(job(swept, "/hook")))).expect(202);
        service.awaitCount(swept, "succeeded", 2);
        jobs.add(service.submit(job("default", "/hook").put("delay", "4s")));
        ObjectNode failing = Json.job("leased", Map.of()).put("queue", broken).put("key", "k");
        failing.putObject("retry").put("backoff", "4s");
        service.submit(failing);
        worker.settle(Claimer.failed(worker.next(), "on cue"));
        service.submit(Json.job("leased", Map.of()));
        worker.next("4s");

        return () -> {
            jobs.forEach(id -> service.awaitState(id, "succeeded"));
            worker.next();
            worker.next();
            service.awaitCount(swept, "succeeded", 0);
            int firings = target.calls("/often").size();
            eventually().until(() -> target.calls("/often").size() > firings + 1);
            eventually().until(() -> metric("sluice_jobs", swept, "succeeded") == 0);
            eventually().until(() -> metric("sluice_queue_oldest_waiting_seconds", paused, "") > 1);
            assertThat(service.job(onTheWall).get("runAt")).isEqualTo(runAt);
            assertThat(service.get("/v1/schedules/daily").json().get("nextRunAt"))
                    .isEqualTo(nextDaily);
            // PostgreSQL's own time-outs follow its wall clock, so one can end a transaction as that is set.
            assertThat(service.log().lines().filter(line -> !line.contains("idle-in-transaction timeout")))
                    .noneMatch(line -> line.contains("ERROR"));
        };
    }

    private double metric(String name, String queue, String label) {
        return service.get("/q/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + "{") && line.contains('"' + queue + '"') && line.contains(label))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElse(Double.NaN);
    }

    private void start(Store store) {
        if (store == Store.POSTGRES) {
            database = Postgres.own(clock.environment());
            setup = Service.on(store)
                    .with("sluice.postgres.url", database.url("postgres"))
                    .with("sluice.lease", "3s");
        } else {
            setup = Service.on(store);
            clock.environment().forEach(setup::env);
        }
        service = setup.start();
    }

    private Claimer worker(String type) {
        service.put("/v1/types/" + type, Map.of()).expect(200);
        return new Claimer(service, "worker", type);
    }

    private JsonNode schedule(String name, String cron) {
        return service.put("/v1/schedules/" + name, Map.of("cron", cron, "job", job("default", "/" + name)))
                .expect(200)
                .json();
    }

    private ObjectNode job(String queue, String path) {
        return httpJob(target.url(path)).put("queue", queue);
    }
}
