package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.blackbox.harness.Json.time;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service.Signal;
import dev.sluice.blackbox.harness.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientWorkersIT extends InEveryLanguage {

    @Test
    void handlersSeeTheirJobsAndGiveResults() {
        ObjectNode job = job("echo", Map.of("text", "café 😀\n")).put("key", "acme");
        job.putObject("labels").put("order", "4711");
        String id = service.submit(job);
        service.post("/v1/batches", Json.batch(nCopies(200, job("echo", null)))).expect(202);

        Background worker = worker("echoer");

        service.awaitCount(queue, "succeeded", 201);
        assertThat(service.job(id).path("result")).isEqualTo(Json.parse("""
                {"id": "%s", "input": {"text": "café 😀\\n"}, "attempt": 1, "key": "acme", "labels": {"order": "4711"}}
                """.formatted(id)));
        assertThat(service.job(id).at("/attempts/0/worker").asText()).isEqualTo("echoer");
        assertThat(worker.output()).isEmpty();
    }

    @Test
    void outcomesRideOnClaims() {
        service.post("/v1/batches", Json.batch(nCopies(50, job("echo", null)))).expect(202);
        try (var proxy = new Target()) {
            proxy.otherwise(call -> call.forward(service));

            start("worker", Map.of(), proxy.url(""), queue, "thrifty", 4, 30, 600);

            service.awaitCount(queue, "succeeded", 50);
            assertThat(proxy.calls("/v1/claims/settle")).isEmpty();
        }
    }

    @Test
    void whatAHandlerThrowsDecidesTheRetry() {
        String thrown = service.submit(job("misbehave", "throw"));
        String permanent = service.submit(retrying(5, job("misbehave", "permanent")));
        String later = service.submit(job("misbehave", "retryAfter").without("retry"));
        String postponed = service.submit(job("misbehave", "postpone"));

        worker("thrower");

        JsonNode job = service.awaitState(thrown, "failed");
        assertThat(job.path("error").asText()).contains("no café");
        assertThat(job.path("stack").asText()).contains("misbehave", "no café");
        assertThat(service.awaitState(permanent, "failed").path("attempts")).hasSize(1);
        for (String id : List.of(later, postponed)) {
            assertThat(time(service.awaitState(id, "scheduled"), "/runAt"))
                    .isAfter(Instant.now().plus(Duration.ofMinutes(20)));
        }
    }

    @Test
    void runningHandlersShowProgressAndAreToldOfACancel() {
        String polls = service.submit(held("never"));
        String sleeps = service.submit(job("sleep", null));
        String next = service.submit(held("later"));
        Background worker = worker("attentive", 3600, 600);
        eventually().until(() -> service.job(polls).at("/progress/total").asInt() == 2);

        for (String id : List.of(polls, sleeps)) {
            worker.awaitOutput("started " + id);
            service.post("/v1/jobs/" + id + "/cancel").expect(200);
            worker.awaitOutput("gave up " + id);
        }

        open("later");
        assertThat(service.awaitState(next, "succeeded").path("result").asText())
                .isEqualTo("whole");
        assertThat(service.job(next).at("/progress/done").asInt()).isEqualTo(2);
        assertThat(service.count(queue, "cancelled")).isEqualTo(2);
    }

    @Test
    void workerRunsNoMoreThanItsConcurrency() {
        service.post("/v1/batches", Json.batch(nCopies(6, held("gate")))).expect(202);
        worker("bounded");

        service.awaitCount(queue, "running", 4);
        service.letPass(Duration.ofMillis(300));

        assertThat(service.count(queue, "queued")).isEqualTo(2);
        open("gate");
        service.awaitCount(queue, "succeeded", 6);
    }

    @Test
    void handlerThatNeverYieldsLosesNeitherItsJobNorOneClaimedMeanwhile() {
        String computes = service.submit(job("compute", 7));
        Background worker = worker("busy", 2, 600);
        worker.awaitOutput("started " + computes);

        String meanwhile = service.submit(job("echo", null));

        service.awaitState(computes, "succeeded");
        service.awaitState(meanwhile, "succeeded");
    }

    @Test
    void jobOfAKilledWorkerGoesOnFromItsCheckpoint() {
        String id = service.submit(retrying(2, held("never")));
        Background first = worker("killed", 2, 600);
        first.awaitOutput("started " + id);

        first.signal(Signal.KILL);
        worker("heir");

        JsonNode job = service.awaitState(id, "succeeded");
        assertThat(job.at("/result/resumed/part").asInt()).isEqualTo(1);
        assertThat(job.path("attempts").findValuesAsText("worker")).containsExactly("killed", "heir");
    }

    @Test
    void frozenWorkerLosesItsJobAndLearnsSoOnWaking() {
        String id = service.submit(held("never"));
        Background worker = worker("frozen", 2, 600);
        worker.awaitOutput("started " + id);

        worker.signal(Signal.STOP);
        service.awaitState(id, "failed");
        worker.signal(Signal.CONT);

        worker.awaitOutput("gave up " + id);
        service.awaitState(service.submit(job("echo", null)), "succeeded");
        assertThat(service.state(id)).isEqualTo("failed");
    }

    @Test
    void stoppingWorkerFinishesItsJobAndTakesNoMore() {
        String running = service.submit(held("gate"));
        Background worker = worker("leaving");
        worker.awaitOutput("started " + running);

        worker.signal(Signal.TERM);
        service.letPass(Duration.ofMillis(500));
        String next = service.submit(job("echo", null));
        open("gate");

        assertThat(worker.awaitExit()).isIn(0, 143);
        assertThat(service.job(running).path("result").asText()).isEqualTo("whole");
        assertThat(service.state(next)).isEqualTo("queued");
    }

    @Test
    void stoppingWorkerReleasesWhatOutlastsItsGrace() {
        String heeds = service.submit(held("never"));
        String stubborn = service.submit(job("stubborn", null));
        Background worker = worker("leaving", 30, 0);
        worker.awaitOutput("started " + heeds);
        worker.awaitOutput("started " + stubborn);

        worker.signal(Signal.TERM);

        assertThat(worker.awaitExit()).isIn(0, 143);
        assertThat(service.count(queue, "queued")).isEqualTo(2);
        worker("heir");
        assertThat(service.awaitState(heeds, "succeeded")
                        .at("/result/resumed/part")
                        .asInt())
                .isEqualTo(2);
    }
}
