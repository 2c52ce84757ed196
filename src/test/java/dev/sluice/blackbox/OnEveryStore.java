package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test on each store, with a queue and a target of its own. PostgreSQL has two replicas. */
@ParameterizedClass(name = "{0}")
@EnumSource(Store.class)
abstract class OnEveryStore {

    @Parameter
    Store store;

    @AutoClose
    final Target target = new Target();

    Client service;
    Client replica;
    String queue;

    @BeforeEach
    void makeQueue() {
        service = Shared.service(store);
        replica = Shared.replica(store);
        queue = service.newQueue(Map.of());
    }

    @AfterEach
    void nothingIsLeftRunning() {
        if (queue != null) {
            service.awaitCount(queue, "running", 0);
            eventually().untilAsserted(() -> assertThat(target.inFlight()).isZero());
        }
    }

    /** An http job in this test's queue, aimed at this test's target. */
    ObjectNode job(String path) {
        return httpJob(target.url(path)).put("queue", queue);
    }

    void configure(Map<String, ?> settings) {
        service.put("/v1/queues/" + queue, settings).expect(200);
    }

    void pause() {
        service.post("/v1/queues/" + queue + "/pause").expect(200);
    }

    void resume() {
        service.post("/v1/queues/" + queue + "/resume").expect(200);
    }

    /** Submits the jobs as one batch, and gives their ids. */
    List<String> submitAll(List<ObjectNode> jobs) {
        return Json.strings(
                service.post("/v1/batches", Json.batch(jobs)).expect(202).json().required("jobs"));
    }

    /** The replicas in turn. */
    Client either(int turn) {
        return turn % 2 == 0 ? service : replica;
    }

    /** Sends one request many times at once, spread over the replicas. */
    List<Reply> postAtOnce(int times, String path, Object body) {
        List<CompletableFuture<Reply>> replies = IntStream.range(0, times)
                .mapToObj(turn -> either(turn).sendAsync("POST", path, body))
                .toList();
        return replies.stream().map(CompletableFuture::join).toList();
    }
}
