package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Order, a unique name and a workflow are all in the store, so a SIGKILL changes none of them. */
class FlowThroughAKillIT {

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void killMidCallBreaksNoOrder(Store store) {
        try (var target = new Target();
                Service service = Service.on(store).with("sluice.lease", "2s").start()) {
            String queue = service.newQueue(Map.of("order", "key"));
            target.on("/2", call -> {
                if (call.number() != 2) {
                    call.reply(call.number() == 1 ? 503 : 200);
                }
            });
            List<ObjectNode> steps = new ArrayList<>();
            for (int event = 0; event < 6; event++) {
                steps.add(retrying(5, Json.httpJob(target.url("/" + event)))
                        .put("queue", queue)
                        .put("name", "event-" + event));
            }
            steps.add(Json.httpJob(target.url("/last")).set("after", Json.parse("[\"event-5\"]")));
            String batch =
                    service.post("/v1/batches", Json.batch(steps)).expect(202).id();
            ObjectNode unique =
                    Json.httpJob(target.url("/never")).put("unique", "one").put("delay", "1h");
            String holder = service.submit(unique);
            target.awaitCalls("/2", 2);

            service.kill();
            service.restart();

            assertThat(service.submit(unique)).isEqualTo(holder);
            eventually()
                    .until(() -> service.get("/v1/batches/" + batch)
                            .json()
                            .path("finished")
                            .asBoolean());
            assertThat(target.calls())
                    .extracting(Call::path)
                    .containsExactly("/0", "/1", "/2", "/2", "/2", "/3", "/4", "/5", "/last");
        }
    }
}
