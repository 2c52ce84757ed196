package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.loose;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Stretch;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Sql;
import dev.sluice.testkit.Store;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the database keeps of a durable function: all of it through a crash, and nothing once the job is gone. */
class StoredStepsIT {

    private static final ObjectNode JOB = Json.job("onboard", 0);

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void suspendedJobsOutliveAKill(Store store) {
        try (Service service = Service.on(store).start()) {
            Claimer worker = workerAt(service);
            Stretch waiter = begin(worker, JOB);
            waiter.step("charge", 7);
            service.signal(waiter.id(), "early", 1);
            waiter.suspendUntil("go");
            Stretch parent = begin(worker, JOB);
            String child = parent.child("part", JOB.deepCopy().put("delay", "1h"));
            parent.join("all", child);
            parent.suspend("all");
            Stretch running = begin(worker, JOB);
            running.step("charge", 8);
            Stretch sleeper = begin(worker, JOB);
            sleeper.sleep("nap", "2s");
            sleeper.suspend("nap");
            JsonNode before = service.job(waiter.id());

            service.kill();
            service.restart();

            assertThat(service.job(waiter.id())).isEqualTo(before);
            assertFields(service.steps(waiter.id()).get(0), "{name: 'charge', value: 7}");
            assertFields(running.step("ship", 9), "{status: 'held'}");
            assertThat(service.steps(running.id())).hasSize(2);
            assertFields(Stretch.next(worker, sleeper.id()).sleep("nap", "2s"), "{state: 'succeeded'}");
            assertThat(service.count("default", "suspended")).isEqualTo(2);

            service.signal(waiter.id(), "go", 2);
            Stretch woken = Stretch.next(worker, waiter.id());
            assertFields(woken.await("go"), "{value: {name: 'go', value: 2}}");
            assertFields(woken.await("early"), "{value: {name: 'early', value: 1}}");

            service.post("/v1/jobs/" + child + "/retry").expect(200);
            Stretch.next(worker, child).succeed(3);
            assertFields(Stretch.next(worker, parent.id()).join("all", child), "{value: [3]}");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void deleteAndRetentionEraseStepsAndSignals(Store store) {
        Setup setup = Service.on(store).with("sluice.retention.succeeded", "0s");
        String postgres = store == Store.POSTGRES ? Postgres.newDatabase() : null;
        try (Service service = (postgres == null ? setup : setup.with("sluice.postgres.url", postgres)).start();
                var database = new Sql(
                        postgres == null ? "jdbc:sqlite:" + service.folder().resolve("data/sluice.db") : postgres)) {
            Claimer worker = workerAt(service);
            Stretch deleted = withAStepAndASignal(worker, JOB);
            deleted.suspendUntil("go");
            withAStepAndASignal(worker, JOB.deepCopy().put("key", "acme")).failForGood("boom");
            Stretch finished = withAStepAndASignal(worker, JOB);
            Stretch kept = withAStepAndASignal(worker, JOB);
            assertThat(List.of(database.count("steps"), database.count("signals")))
                    .containsExactly(5L, 4L);

            service.delete("/v1/jobs/" + deleted.id()).expect(204);
            service.post("/v1/jobs/delete", loose("{filter: {key: 'acme'}}")).expect(200);
            finished.succeed(1);
            eventually().until(() -> service.get("/v1/jobs/" + finished.id()).status() == 404);

            assertThat(List.of(database.count("steps"), database.count("signals")))
                    .containsExactly(1L, 1L);
            assertThat(service.timeline(kept.id())).containsExactly("step charge succeeded");
            assertFields(kept.await("unread"), "{state: 'succeeded'}");
        }
    }

    private static Claimer workerAt(Service service) {
        service.put("/v1/types/onboard", "{}").expect(200);
        return new Claimer(service, "by-hand", "onboard");
    }

    private static Stretch withAStepAndASignal(Claimer worker, ObjectNode job) {
        Stretch run = begin(worker, job);
        run.step("charge", "a card's number");
        worker.service().signal(run.id(), "unread", "an address");
        return run;
    }

    private static Stretch begin(Claimer worker, ObjectNode job) {
        return Stretch.next(worker, worker.service().submit(job));
    }
}
