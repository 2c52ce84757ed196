package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Sql;
import dev.sluice.testkit.Store;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** PostgreSQL answers, but every commit that writes waits for a synchronous standby that is not there. */
class HungCommitsIT {
    private static final String BACKENDS = "pg_stat_activity WHERE application_name = 'sluice'";

    @AutoClose
    private static Postgres database;

    @AutoClose
    private final Target target = new Target();

    @AutoClose
    private final Sql operator = new Sql(database.url("postgres"));

    @BeforeAll
    static void start() {
        database = Postgres.own();
    }

    @AfterEach
    void mend() {
        awaitStandby("");
    }

    @Test
    void idleReplicaIsNotReadyAndItsBackendsDoNotGather() {
        try (Service service = setup("idle").with("sluice.lease", "2s").start()) {
            useEveryReader(service);

            awaitStandby("away");

            eventually().until(() -> !service.isReady());
            Set<String> givenUp = new HashSet<>();
            // Three tries each of the writer and the lease.
            eventually().until(() -> {
                assertThat(operator.count(BACKENDS)).isLessThanOrEqualTo(8);
                assertThat(operator.count(BACKENDS + " AND wait_event = 'SyncRep'"))
                        .isLessThanOrEqualTo(2);
                assertThat(service.isReady()).isFalse();
                givenUp.addAll(operator.run("SELECT pid FROM " + BACKENDS + " AND wait_event_type = 'Lock'"));
                return givenUp.size() >= 6;
            });
            assertThat(service.get("/q/metrics").body()).containsPattern("(?m)^sluice_store_up 0");
            service.get("/q/health/live").expect(200);
            assertThat(service.log()).contains("synchronous standby");

            mend();

            service.awaitReady().run(httpJob(target.url("/hook")));
        }
    }

    @Test
    void nothingIsLostOrDoubledOnceCommitsEnd() {
        try (Service service = setup("busy").with("sluice.lease", "2m").start()) {
            Gate gate = target.hold("/running");
            String running = service.submit(httpJob(target.url("/running")).put("timeout", "1h"));
            target.awaitCalls("/running", 1);
            Client keyed = service.withHeader("Idempotency-Key", "once");

            awaitStandby("away");

            keyed.post("/v1/jobs", httpJob(target.url("/resent"))).problem(503);
            gate.open();
            keyed.post("/v1/jobs", httpJob(target.url("/resent"))).problem(503);

            mend();

            service.awaitReady();
            service.awaitState(keyed.submit(httpJob(target.url("/resent"))), "succeeded");
            service.awaitState(running, "succeeded");
            assertThat(target.calls()).extracting(Call::path).containsExactly("/running", "/resent");
            assertThat(service.list("/v1/jobs")).hasSize(2);
        }
    }

    /** It is the checkpointer that puts the setting into force. */
    private void awaitStandby(String name) {
        operator.run("ALTER SYSTEM SET synchronous_standby_names = '" + name + "'");
        operator.run("SELECT pg_reload_conf()");
        eventually().until(() -> operator.run("SHOW synchronous_standby_names").contains(name));
        operator.run("CHECKPOINT");
    }

    private Setup setup(String name) {
        operator.run("CREATE DATABASE " + name);
        return Service.on(Store.POSTGRES).with("sluice.postgres.url", database.url(name));
    }

    private static void useEveryReader(Service service) {
        Stream.generate(() -> service.sendAsync("GET", "/v1/jobs", null))
                .limit(50)
                .toList()
                .forEach(CompletableFuture::join);
    }
}
