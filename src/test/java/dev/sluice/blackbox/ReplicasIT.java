package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.blackbox.harness.Json.time;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Load;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Service.Signal;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Several processes on one PostgreSQL database. */
class ReplicasIT {

    @AutoClose
    private final Target target = new Target();

    @Test
    void replicasThatStartTogetherInDifferentTimeZonesAgreeOnTheTime() {
        Setup setup = Service.on(Store.POSTGRES).with("sluice.lease", "3s");
        try (Service west = setup.env("TZ", "Pacific/Pago_Pago").launch();
                Service middle = setup.env("TZ", "Asia/Kathmandu").launch();
                Service east = setup.env("TZ", "Pacific/Kiritimati").launch()) {
            List<Service> replicas = List.of(west, middle, east);
            replicas.forEach(Service::awaitReady);
            Gate gate = target.hold("/long");
            for (Service replica : replicas) {
                replica.submit(httpJob(target.url("/long")));
                replica.submit(httpJob(target.url("/early")).put("delay", "30m"));
            }
            target.awaitCalls("/long", 3);

            middle.letPass(Duration.ofSeconds(5));
            gate.open();

            west.awaitCount("default", "succeeded", 4);
            assertThat(target.calls()).extracting(Call::path).containsExactly("/long", "/long", "/long");
            assertThat(replicas).extracting(replica -> replica.list("/v1/jobs")).containsOnly(west.list("/v1/jobs"));
        }
    }

    @Test
    void frozenReplicaLosesItsJobAndCannotOverwriteTheResult() {
        Setup setup = Service.on(Store.POSTGRES).with("sluice.lease", "2s");
        try (Service frozen = setup.start()) {
            String queue = frozen.newQueue(Map.of("concurrency", 1));
            String url = target.on("/work", call -> {
                if (call.number() > 1) {
                    call.reply(200, "second");
                }
            });
            String id = frozen.submit(retrying(5, httpJob(url)).put("queue", queue));
            Call first = target.awaitCalls("/work", 1).get(0);
            frozen.signal(Signal.STOP);
            first.reply(200, "first");
            try (Service other = setup.start()) {
                JsonNode finished = other.awaitState(id, "succeeded");
                assertThat(finished.at("/result/body").asText()).isEqualTo("second");

                frozen.signal(Signal.CONT);
                frozen.awaitReady();
                target.on("/after", call -> call.replyAfter(Duration.ofMillis(10), 200));
                for (Service replica : List.of(frozen, other)) {
                    replica.post(
                                    "/v1/batches",
                                    batch(nCopies(
                                            10, httpJob(target.url("/after")).put("queue", queue))))
                            .expect(202);
                }

                other.awaitCount(queue, "succeeded", 21);
                assertThat(frozen.job(id)).isEqualTo(finished);
                assertThat(other.count(queue, "scheduled", "queued", "running", "failed"))
                        .isZero();
                assertThat(target.peakConcurrency()).isEqualTo(1);
            }
        }
    }

    @Test
    void idleReplicaTakesOverABusyOnesBacklog() {
        Setup setup = Service.on(Store.POSTGRES).with("sluice.lanes.waiting", 2);
        try (Service busy = setup.launch();
                Service idle = setup.launch()) {
            Gate gate = target.hold("/work");
            idle.awaitReady();

            busy.awaitReady()
                    .post("/v1/batches", batch(nCopies(6, httpJob(target.url("/work")))))
                    .expect(202);

            target.awaitCalls("/work", 4);
            gate.open();
            idle.awaitCount("default", "succeeded", 6);
            assertThat(target.peakConcurrency()).isEqualTo(4);
        }
    }

    @Test
    void rollingRestartUnderLoadLosesNoJobAndRunsNoneTwice() {
        Setup setup = Service.on(Store.POSTGRES);
        String url = target.on("/work", call -> call.replyAfter(Duration.ofMillis(50), 200));
        try (Service first = setup.launch();
                Service second = setup.launch()) {
            List<Service> replicas = List.of(first.awaitReady(), second.awaitReady());
            try (var load = new Load(() -> anyReady(replicas), httpJob(url))) {
                for (Service replica : replicas) {
                    load.awaitMore(200);
                    replica.restart();
                }
                load.awaitMore(200);
                Set<String> accepted = load.stop();

                first.awaitCount("default", "succeeded", accepted.size());
                assertThat(target.calls().size()).isEqualTo(accepted.size());
                assertThat(target.calls().stream().map(Call::jobId).collect(Collectors.toSet()))
                        .isEqualTo(accepted);
            }
        }
    }

    /** A random source that was seeded when the binary was built would give each process the same sequence. */
    @Test
    void twoProcessesShareNeitherIdsNorJitter() {
        Setup setup = Service.on(Store.MEMORY);
        try (Service first = setup.launch();
                Service second = setup.launch()) {
            List<JsonNode> ofFirst = failOnce(first.awaitReady());
            List<JsonNode> ofSecond = failOnce(second.awaitReady());

            // An id may begin with the time, which would hide a repeat.
            assertThat(idEndings(ofFirst)).doesNotContainAnyElementsOf(idEndings(ofSecond));
            assertThat(backoffs(ofFirst)).doesNotContainAnyElementsOf(backoffs(ofSecond));
        }
    }

    private static Service anyReady(List<Service> replicas) {
        var shuffled = new ArrayList<>(replicas);
        Collections.shuffle(shuffled);
        return shuffled.stream().filter(Service::isReady).findFirst().orElse(shuffled.get(0));
    }

    private List<JsonNode> failOnce(Service service) {
        ObjectNode job = httpJob(target.on("/down", call -> call.reply(500)));
        job.putObject("retry").put("backoff", "1d").put("maxBackoff", "7d");
        return Stream.generate(() -> service.awaitState(service.submit(job), "scheduled"))
                .limit(3)
                .toList();
    }

    private static List<String> idEndings(List<JsonNode> jobs) {
        return ids(jobs).stream().map(id -> id.substring(id.length() - 8)).toList();
    }

    private static List<Duration> backoffs(List<JsonNode> jobs) {
        return jobs.stream()
                .map(job -> Duration.between(time(job, "/attempts/0/endedAt"), time(job, "/runAt")))
                .toList();
    }
}
