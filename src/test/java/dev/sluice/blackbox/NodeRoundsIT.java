package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How many calls the Node.js worker makes, since each costs Sluice a commit. */
class NodeRoundsIT {
    private static final int JOBS = 500;

    private final Client service = Shared.service(Store.SQLITE);
    private final String queue = service.newQueue(Map.of());

    @Test
    void outcomesRideOnClaimsThatEachAskForHalfTheRoom() {

        service.put("/v1/types/echo", "{}");
        service.post("/v1/batches", batch(nCopies(JOBS, job("echo", "null").put("queue", queue))))
                .expect(202);

        try (Target proxy = proxy()) {
            try (Background worker = worker(proxy, 100)) {
                service.awaitCount(queue, "succeeded", JOBS);

                assertThat(worker.output()).isEmpty();
                assertThat(proxy.calls("/v1/claims/settle")).isEmpty();
                assertThat(proxy.calls("/v1/claims"))
                        .hasSizeLessThan(JOBS / 10)
                        .allMatch(call -> Json.parse(new String(call.bytes(), UTF_8))
                                        .path("max")
                                        .asInt()
                                <= 50);
            }
        }
    }

    @Test
    void shortJobsAreClaimedAheadAndComeBackUntouchedWhenLongOnesTakeThePlaces() {
        service.put("/v1/types/echo", "{}");
        service.put("/v1/types/sleep", "{}");
        var jobs = new ArrayList<>(nCopies(2000, job("echo", "null").put("queue", queue)));
        jobs.addAll(nCopies(100, job("sleep", "null").put("queue", queue).put("priority", -1)));

        try (Target proxy = proxy();
                Background worker = worker(proxy, 32)) {
            // A worker that is held up just then does not claim ahead, so it may take more than one try.
            eventually().until(() -> {
                service.post("/v1/jobs/cancel", Map.of("filter", Map.of("queue", queue)))
                        .expect(200);
                long before = started(worker);
                service.post("/v1/batches", batch(jobs)).expect(202);

                eventually().until(() -> started(worker) >= before + 32);
                service.awaitCount(queue, "running", 32);

                assertThat(started(worker)).isEqualTo(before + 32);
                // Answers can overtake each other, so some short jobs may be among them.
                assertThat(service.list("/v1/jobs?state=queued&queue=" + queue))
                        .isNotEmpty()
                        .allSatisfy(job -> assertThat(attemptsOf(job)).isEmpty());
                return proxy.calls("/v1/claims").stream()
                        .anyMatch(call -> new String(call.bytes(), UTF_8).contains("returned"));
            });
        }
    }

    private static long started(Background worker) {
        return worker.output()
                .lines()
                .filter(line -> line.startsWith("started"))
                .count();
    }

    private JsonNode attemptsOf(JsonNode listed) {
        return service.job(listed.path("id").asText()).path("attempts");
    }

    private Target proxy() {
        Target proxy = new Target();
        for (String path : List.of("/v1/claims", "/v1/claims/settle", "/v1/claims/heartbeat")) {
            proxy.on(path, call -> {
                var unused = service.sendAsync("POST", path, call.bytes())
                        .thenAccept(reply -> call.reply(reply.status(), reply.body()));
            });
        }
        return proxy;
    }

    private Background worker(Target proxy, int concurrency) {
        var command = new ArrayList<>(Language.NODE.program("worker"));
        command.addAll(List.of(proxy.url(""), queue, "busy", Integer.toString(concurrency), "30", "600"));
        return new Background(command, Map.of());
    }
}
