package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Crowd;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** More calls, or callers, than the process may have sockets. */
class DescriptorsIT {

    @Test
    void callsWaitForASocketTheLogSaysSoAndNoneFails() {
        try (Target target = new Target();
                Service service = Service.on(Store.SQLITE)
                        .through("prlimit", "--nofile=256")
                        .start()) {
            Gate gate = target.hold("/");
            String queue = service.newQueue(Map.of("concurrency", 2000, "keyConcurrency", 2000));
            var job = retrying(1, httpJob(target.url("/")).put("timeout", "5m").put("queue", queue));

            service.post("/v1/batches", batch(Collections.nCopies(2000, job))).expect(202);
            eventually().until(() -> service.log().contains("file descriptors") && target.inFlight() > 0);
            service.get("/").expect(200);
            gate.open();

            service.awaitCount(queue, "succeeded", 2000);
            assertThat(target.calls()).hasSize(2000);
            assertThat(service.log()).containsOnlyOnce("ulimit -n").doesNotContain("\tat ");
        }
    }

    @Test
    void callersLeaveDescriptorsForCallsCommandsAndProbes() {
        try (Target target = new Target();
                Service service =
                        withCommand().through("prlimit", "--nofile=256").start();
                Crowd idle = new Crowd(service);
                Crowd waiting = new Crowd(service)) {
            idle.add(400, "");
            waiting.add(200, Crowd.request("POST /v1/claims", "", new Claimer(service, "idle", "none").waitingAsk()));
            // Until each is held or turned away: one that is still being admitted takes a submit's share.
            var answered = new AtomicInteger();
            eventually().during(Duration.ofMillis(500)).until(() -> {
                int now = waiting.statuses().size();
                return answered.getAndSet(now) == now && now > 100;
            });

            assertThat(waiting.statuses()).containsOnly(429);
            try (Crowd probe = new Crowd(service).add(1, Crowd.request("GET /q/health/ready", "", ""));
                    Crowd submit =
                            new Crowd(service).add(1, Crowd.request("POST /v1/batches", "", oneOfEach(target)))) {
                assertThat(probe.readAll()).containsOnly(200);
                assertThat(submit.readAll()).containsOnly(202);
            }
            eventually().until(() -> target.calls().size() == 3);
            waiting.close();
            service.awaitCount("default", "succeeded", 4);
            assertThat(service.log()).doesNotContain("Too many open files");
        }
    }

    @Test
    void ownShortageHandsJobsBackAndCostsNoAttempt() {
        try (Target target = new Target();
                Service service = withCommand().withJarsKeptOpen().start()) {
            // The JDK opens some files of its own at the first call and the first command.
            service.post("/v1/batches?wait=1m", oneOfEach(target)).expect(200);

            String queue = service.newQueue(Map.of("paused", true));
            try (Target fresh = new Target()) {
                ObjectNode jobs = oneOfEach(fresh);
                jobs.withArray("jobs").forEach(job -> ((ObjectNode) job).put("queue", queue));
                List<String> ids =
                        Json.strings(service.post("/v1/batches", jobs).json().get("jobs"));

                limitFiles(service, 3);
                service.post("/v1/queues/" + queue + "/resume").expect(200);
                for (String id : ids) {
                    eventually()
                            .untilAsserted(() -> assertThat(service.job(id)
                                            .at("/attempts/0/error")
                                            .asText())
                                    .startsWith("handed back"));
                }
                limitFiles(service, 1024);

                ids.forEach(id -> service.awaitState(id, "succeeded"));
            }
        }
    }

    private static Setup withCommand() {
        return Service.on(Store.MEMORY).with("sluice.commands.true", "true");
    }

    /** With one attempt each. */
    private static ObjectNode oneOfEach(Target target) {
        List<String> urls = List.of(target.on("/csv", call -> call.reply(200, "n\n1\n")));
        return batch(Stream.of(
                        httpJob(urls.get(0)),
                        Json.job("fetch", Map.of("urls", urls)),
                        Json.job("report", Map.of("urls", urls, "metrics", List.of("count"))),
                        Json.job("command", Map.of("name", "true")))
                .map(job -> retrying(1, job))
                .toList());
    }

    private static void limitFiles(Service service, int most) {
        Host.run(List.of("prlimit", "--pid", Long.toString(service.pid()), "--nofile=" + most + ":"));
    }
}
