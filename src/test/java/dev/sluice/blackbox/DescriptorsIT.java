package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.blackbox.harness.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Store;
import dev.sluice.blackbox.harness.Target;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** More calls than the process may have sockets. */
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
}
