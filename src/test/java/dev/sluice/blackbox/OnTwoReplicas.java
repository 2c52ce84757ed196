package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

/** For pages that are read on one replica on PostgreSQL, while the work goes through the other. Each test has a queue and a type of one name. */
abstract class OnTwoReplicas {
    @AutoClose
    final Browser browser = new Browser();

    @AutoClose
    final Target target = new Target();

    final Client service = Shared.service(Store.POSTGRES);
    final Client replica = Shared.replica(Store.POSTGRES);
    final String queue = service.newQueue(Map.of());
    final Claimer worker = new Claimer(service, "worker-" + queue, queue);

    @BeforeEach
    void declareType() {
        service.put("/v1/types/" + queue, Map.of()).expect(200);
    }

    Page open(String path) {
        return browser.open(replica, path);
    }

    ObjectNode job() {
        return Json.job(queue, Map.of()).put("queue", queue);
    }

    void configure(Map<String, ?> settings) {
        service.put("/v1/queues/" + queue, settings).expect(200);
    }

    JsonNode submitAll(List<ObjectNode> jobs) {
        return service.post("/v1/batches", batch(jobs)).expect(202).json();
    }
}
