package dev.sluice.blackbox;

import static dev.sluice.blackbox.LogsIT.logging;
import static dev.sluice.blackbox.harness.Claimer.beat;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Crowd;
import dev.sluice.blackbox.harness.Follower;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.Collections;
import org.junit.jupiter.api.Test;

/** What streams of events may cost a small server. */
class StreamLimitsIT {
    private static final int MOST_STREAMS = 2000;

    @Test
    void streamsPastTheLimitAreRefusedUntilOthersLeave() {
        try (Service service = Service.on(Store.MEMORY).heap("128m").start()) {
            String id = service.submit(httpJob("http://127.0.0.1:9/").put("delay", "1h"));
            try (Crowd crowd = new Crowd(service).add(MOST_STREAMS, request(id))) {
                eventually()
                        .untilAsserted(() -> assertThat(crowd.statuses())
                                .hasSize(MOST_STREAMS)
                                .containsOnly(200));

                assertThat(service.get("/v1/jobs/" + id + "/events").problem(429))
                        .contains("2000 streams");
                assertThat(service.state(id)).isEqualTo("scheduled");
            }
            service.post("/v1/jobs/" + id + "/cancel").expect(200);
            eventually()
                    .untilAsserted(
                            () -> service.get("/v1/jobs/" + id + "/events").expect(200));
        }
    }

    @Test
    void followersThatReadNothingNeitherFillTheHeapNorHoldUpAStop() {
        try (Service service = Service.on(Store.SQLITE).heap("128m").start()) {
            service.put("/v1/types/chatty", "{}");
            String id = service.submit(Json.job("chatty", 0));
            Claimer worker = new Claimer(service, "w", "chatty");
            JsonNode claimed = worker.next();
            String[] lines = Collections.nCopies(1000, "x".repeat(250)).toArray(String[]::new);
            try (Crowd crowd = new Crowd(service).add(1000, request(id))) {
                eventually()
                        .untilAsserted(
                                () -> assertThat(crowd.statuses()).hasSize(1000).containsOnly(200));
                for (int round = 0; round < 10; round++) {
                    assertThat(worker.heartbeat(logging(beat(claimed), 1 + 1000 * round, lines)))
                            .isEqualTo("held");
                    service.letPass(Duration.ofMillis(200));
                }
                stopWhileFollowed(service);
            }
            assertThat(service.log()).doesNotContain("OutOfMemoryError", "ERROR");
        }
    }

    /** A stream ends as the drain begins, so that its follower goes to another replica. */
    private static void stopWhileFollowed(Service service) {
        try (var target = new Target()) {
            Gate gate = target.hold("/");
            String id = service.submit(httpJob(target.url("/")));
            target.awaitCalls("/", 1);
            try (var follower = new Follower(service, id, "")) {
                assertThat(follower.next().brief()).isEqualTo("state running");
                service.signal(Service.Signal.TERM);

                assertThat(follower.rest()).isEmpty();
            }
            gate.open();
            service.awaitExit();
        }
    }

    private static String request(String id) {
        return "GET /v1/jobs/" + id + "/events HTTP/1.1\r\nHost: localhost\r\n\r\n";
    }
}
