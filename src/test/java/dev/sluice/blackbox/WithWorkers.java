package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.statuses;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a declared type of its own, and a worker on each replica. */
abstract class WithWorkers extends OnEveryStore {

    String type;
    Claimer worker;
    Claimer other;

    @BeforeEach
    void declareType() {
        type = "type-" + queue;
        assertThat(service.put("/v1/types/" + type, "{}").status()).isIn(200, 201);
        worker = new Claimer(service, "first-" + queue, type);
        other = new Claimer(replica, "second-" + queue, type);
    }

    /** A job of this test's type, in its queue. */
    ObjectNode work() {
        return Json.job(type, Map.of("width", 200)).put("queue", queue);
    }

    ObjectNode step(String name, String... after) {
        ObjectNode step = work().put("name", name);
        return after.length == 0 ? step : step.putPOJO("after", List.of(after));
    }

    /** Claims and finishes so many jobs one after another, on the replicas in turn, and gives their ids. */
    List<String> workOff(int jobs) {
        var done = new ArrayList<String>();
        while (done.size() < jobs) {
            JsonNode item = (done.size() % 2 == 0 ? other : worker).next();
            finish(List.of(item));
            done.add(item.path("id").asText());
        }
        return done;
    }

    /** Settles these claims as succeeded. */
    void finish(List<JsonNode> claimed) {
        assertThat(statuses(
                        other.settleAll(claimed.stream().map(Claimer::succeeded).toList())))
                .hasSameSizeAs(claimed)
                .containsOnly("settled");
    }
}
