package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.time;
import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Store;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/**
 * What happens when a schedule is due. One firing is waited for, while the other tests run. Those use a date that is
 * years away, and make it due by moving it back in the database.
 */
class FiringsIT {
    private static final String LEAP_DAY = "0 0 29 2 *";
    private static final Duration THREE_LEAP_DAYS = Duration.ofDays(13 * 365);

    @AutoClose
    private static Target clock;

    private static Instant nextMinute;

    @AutoClose
    private final Target target = new Target();

    @BeforeAll
    static void scheduleEveryMinute() {
        clock = new Target();
        nextMinute = time(
                save(Shared.service(Store.MEMORY), "minutely", "* * * * *", httpJob(clock.url("/minute"))),
                "/nextRunAt");
    }

    @AfterAll
    static void scheduleFiredWhenItsMinuteCame() {
        Client service = Shared.service(Store.MEMORY);
        Call first = clock.awaitCalls("/minute", 1).get(0);
        JsonNode schedule = service.get("/v1/schedules/minutely").json();
        service.delete("/v1/schedules/minutely").expect(204);

        assertThat(first.at()).isAfterOrEqualTo(nextMinute);
        assertThat(time(schedule, "/nextRunAt")).isAfter(nextMinute);
    }

    @Test
    void serviceThatWasDownAcrossThreeFiringsCatchesUpOnce() {
        try (Service service = Service.on(Store.SQLITE).start()) {
            JsonNode saved = save(service, "missed", LEAP_DAY, httpJob(target.url("/tick")));
            service.stop();
            makeDue("jdbc:sqlite:" + service.folder().resolve("data/sluice.db"), "missed");

            service.restart();

            target.awaitCalls("/tick", 1);
            assertThat(service.get("/v1/schedules/missed").json().get("nextRunAt"))
                    .isEqualTo(saved.get("nextRunAt"));
            assertThat(service.list("/v1/jobs")).hasSize(1);
        }
    }

    @Nested
    class OnThreeReplicas {
        private static final List<Service> REPLICAS = new ArrayList<>();
        private static String database;

        private final Service service = REPLICAS.get(0);
        private final String name = service.newQueue(Map.of());
        private final String path = "/v1/schedules/" + name;

        @BeforeAll
        static void start() {
            database = Postgres.newDatabase();
            Setup setup = Service.on(Store.POSTGRES).with("sluice.postgres.url", database);
            REPLICAS.addAll(List.of(setup.launch(), setup.launch(), setup.launch()));
            REPLICAS.forEach(Service::awaitReady);
        }

        @AfterAll
        static void stop() {
            REPLICAS.forEach(Service::close);
        }

        @Test
        void eachFiringMakesOneJob() {
            for (int i = 0; i < 20; i++) {
                save(service, name + "-" + i, LEAP_DAY, job());
            }

            for (int firings = 1; firings <= 3; firings++) {
                makeDue(database, name + "-%");
                letAllThatIsDueFire();
                service.awaitCount(name, "succeeded", 20 * firings);
                assertThat(jobs()).hasSize(20 * firings);
            }
        }

        @Test
        void firingIsSkippedWhileTheLastIsUnfinished() {
            Gate gate = target.hold("/tick");
            save(service, name, LEAP_DAY, job());
            makeDue(database, name);
            target.awaitCalls("/tick", 1);

            makeDue(database, name);
            eventually().untilAsserted(() -> assertThat(nextRunAt()).isAfter(Instant.now()));
            assertThat(jobs()).hasSize(1);

            gate.open();
            service.awaitCount(name, "succeeded", 1);
            makeDue(database, name);
            service.awaitCount(name, "succeeded", 2);
        }

        @Test
        void skipsAndTheLastSuccessShowOnTheScheduleInTheMetricsAndInTheLog() {
            Gate gate = target.hold("/tick");
            save(service, name, LEAP_DAY, job());
            makeDue(database, name);
            target.awaitCalls("/tick", 1);
            makeDue(database, name);
            eventually()
                    .untilAsserted(() -> assertThat(metrics())
                            .contains("sluice_schedule_skipped_total{schedule=\"" + name + "\"} 1.0"));
            assertThat(service.get(path).json().get("lastSkippedAt").isTextual())
                    .isTrue();
            assertThat(service.get(path).json().get("lastSuccessAt").isNull()).isTrue();
            assertThat(REPLICAS)
                    .filteredOn(replica -> replica.log().contains("Schedule " + name + " skipped"))
                    .hasSize(1);

            gate.open();

            JsonNode finishedAt =
                    service.awaitFinal(jobs().get(0).get("id").asText()).get("finishedAt");
            eventually()
                    .untilAsserted(() -> assertThat(service.get(path).json().get("lastSuccessAt"))
                            .isEqualTo(finishedAt));
            double seconds = Instant.parse(finishedAt.asText()).toEpochMilli() / 1000.0;
            eventually()
                    .untilAsserted(() -> assertThat(metrics())
                            .contains("sluice_schedule_last_success_timestamp_seconds{schedule=\"" + name + "\"} "
                                    + seconds));
        }

        @Test
        void moreSchedulesThanOneGroupHoldsEachFireOnce() {
            service.post("/v1/queues/" + name + "/pause").expect(200);
            IntStream.range(0, 250).parallel().forEach(i -> save(service, name + "-" + i, LEAP_DAY, job()));

            makeDue(database, name + "-%");
            letAllThatIsDueFire();

            service.awaitCount(name, "queued", 250);
        }

        @Test
        void firingWaitsWhileTheQueueIsFullAndHoldsUpNoOther() {
            String blocker = makeDueBehindAFullQueue();

            service.post("/v1/jobs/" + blocker + "/cancel").expect(200);

            service.awaitCount(name, "succeeded", 1);
        }

        @Test
        void editDropsAMissedFiring() {
            String blocker = makeDueBehindAFullQueue();

            save(service, name, "5 0 29 2 *", job());

            assertNothingFiresAfter(blocker);
        }

        @Test
        void resumeDropsAMissedFiring() {
            String blocker = makeDueBehindAFullQueue();

            service.put(path, Map.of("cron", LEAP_DAY, "job", job(), "paused", true))
                    .expect(200);
            service.put(path, Map.of("cron", LEAP_DAY, "job", job(), "paused", false))
                    .expect(200);

            assertNothingFiresAfter(blocker);
        }

        @Test
        void brokenScheduleSaysWhyAndStopsNoOther() {
            save(service, name, LEAP_DAY, job());
            service.delete("/v1/queues/" + name).expect(204);
            makeDue(database, name);

            letAllThatIsDueFire();

            eventually()
                    .untilAsserted(() -> assertThat(
                                    service.get(path).json().at("/last/error").asText())
                            .contains("queue", name));
            assertThat(nextRunAt()).isAfter(Instant.now());
        }

        /** Gives the job that fills the queue. */
        private String makeDueBehindAFullQueue() {
            service.put("/v1/queues/" + name, Map.of("capacity", 1)).expect(200);
            String blocker = service.submit(
                    httpJob(target.url("/never")).put("queue", name).put("delay", "1h"));
            save(service, name, LEAP_DAY, job());
            makeDue(database, name);
            letAllThatIsDueFire();
            assertThat(nextRunAt()).isBefore(Instant.now());
            return blocker;
        }

        private void assertNothingFiresAfter(String blocker) {
            service.post("/v1/jobs/" + blocker + "/cancel").expect(200);
            letAllThatIsDueFire();
            assertThat(nextRunAt()).isAfter(Instant.now());
            assertThat(jobs()).hasSize(1);
        }

        /** Returns once a schedule that became due after all the others has fired. */
        private void letAllThatIsDueFire() {
            String marker = "marker-" + UUID.randomUUID();
            save(service, marker, LEAP_DAY, httpJob(target.url("/" + marker)));
            makeDue(database, marker);
            target.awaitCalls("/" + marker, 1);
        }

        private String metrics() {
            return service.get("/q/metrics").body();
        }

        private JsonNode job() {
            return httpJob(target.url("/tick")).put("queue", name).put("timeout", "1h");
        }

        private List<JsonNode> jobs() {
            return service.list("/v1/jobs?queue=" + name);
        }

        private Instant nextRunAt() {
            return time(service.get(path).expect(200).json(), "/nextRunAt");
        }
    }

    private static JsonNode save(Client service, String name, String cron, JsonNode job) {
        Reply reply = service.put("/v1/schedules/" + name, Map.of("cron", cron, "job", job));
        assertThat(reply.status()).as(reply.body()).isIn(200, 201);
        return reply.json();
    }

    private static void makeDue(String database, String namePattern) {
        int moved = unchecked(() -> {
            try (var connection = DriverManager.getConnection(database);
                    var update =
                            connection.prepareStatement("UPDATE schedules SET next_run_at = ? WHERE name LIKE ?")) {
                update.setLong(1, Instant.now().minus(THREE_LEAP_DAYS).toEpochMilli());
                update.setString(2, namePattern);
                return update.executeUpdate();
            }
        });
        assertThat(moved).isPositive();
    }
}
