package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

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

    @Test
    void outcomesRideOnClaimsThatEachAskForHalfTheRoom() {
        Client service = Shared.service(Store.SQLITE);
        String queue = service.newQueue(Map.of());
        service.put("/v1/types/echo", "{}");
        service.post("/v1/batches", batch(nCopies(JOBS, job("echo", "null").put("queue", queue))))
                .expect(202);

        try (Target proxy = new Target()) {
            for (String path : List.of("/v1/claims", "/v1/claims/settle", "/v1/claims/heartbeat")) {
                proxy.on(path, call -> {
                    var unused = service.sendAsync("POST", path, call.bytes())
                            .thenAccept(reply -> call.reply(reply.status(), reply.body()));
                });
            }
            var command = new ArrayList<>(Language.NODE.program("worker"));
            command.addAll(List.of(proxy.url(""), queue, "busy", "100", "30", "600"));
            try (Background worker = new Background(command, Map.of())) {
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
}
