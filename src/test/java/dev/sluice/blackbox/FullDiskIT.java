package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Sluice fills the disk under SQLite, and nobody gives it more. A limit on the size of a file stands in for the disk. */
class FullDiskIT {

    @AutoClose
    private final Target target = new Target();

    @AutoClose
    private final Service service = Service.on(Store.SQLITE)
            .through("sh", "-c", "trap '' XFSZ; exec prlimit --fsize=4000000 \"$@\"", "sh")
            .start();

    @Test
    void spaceIsFreedByHandAndByRetentionAlsoAfterAStart() {
        String brief = service.newQueue(Map.of());
        String kept = service.newQueue(Map.of("paused", true));
        for (int i = 0; i < 15; i++) {
            service.run(job(brief));
        }
        List<String> waiting = fill(kept);

        for (int i = 0; i < 10; i++) {
            service.delete("/v1/jobs/" + waiting.remove(0)).expect(204);
        }
        service.awaitReady();
        waiting.addAll(fill(kept));
        service.kill();
        service.relaunch();
        eventually()
                .ignoreExceptions()
                .until(() -> service.get("/q/health/started").status() == 200);
        service.post("/v1/jobs", job(kept)).problem(503);
        service.put("/v1/queues/" + brief, Map.of("retention", Map.of("succeeded", "1s")))
                .expect(200);

        service.awaitCount(brief, "succeeded", 0);
        service.awaitReady().run(job(brief));
        assertThat(service.count(kept, "queued")).isEqualTo(waiting.size());
    }

    @Test
    void backlogThatFillsTheDiskIsWorkedOff() {
        String queue = service.newQueue(Map.of("paused", true, "retention", Map.of("succeeded", "1s")));
        List<String> accepted = fill(queue);

        service.post("/v1/queues/" + queue + "/resume").expect(200);

        target.awaitCalls("/hook", accepted.size());
        service.awaitReady().run(job(queue));
        assertThat(target.calls())
                .extracting(Call::jobId)
                .doesNotHaveDuplicates()
                .containsAll(accepted);
        assertThat(service.log()).containsOnlyOnce("ERROR").contains("is full");
    }

    @Test
    void outcomeThatDoesNotFitWaitsAndHoldsUpNoDelete() {
        String kept = service.newQueue(Map.of("paused", true));
        service.put("/v1/types/large", Map.of()).expect(200);
        String id = service.submit(Json.job("large", Map.of()));
        Claimer worker = new Claimer(service, "worker", "large");
        ObjectNode outcome = Claimer.succeeded(worker.next()).put("result", "x".repeat(900_000));
        fill(kept);

        worker.settleAll(List.of(outcome)).problem(503);
        service.post("/v1/jobs/delete", Map.of("filter", Map.of("queue", kept))).expect(200);

        worker.settle(outcome);
        service.awaitReady().awaitState(id, "succeeded");
    }

    private List<String> fill(String queue) {
        List<String> accepted = new ArrayList<>();
        Reply reply = service.post("/v1/jobs", job(queue));
        for (; reply.status() == 202 && accepted.size() < 100; reply = service.post("/v1/jobs", job(queue))) {
            accepted.add(reply.id());
        }
        reply.problem(503);
        assertThat(accepted).isNotEmpty();
        service.get("/q/health/ready").expect(503);
        service.get("/q/health/live").expect(200);
        assertThat(service.get("/q/metrics").body()).containsPattern("(?m)^sluice_store_up 0");
        return accepted;
    }

    private ObjectNode job(String queue) {
        ObjectNode job = httpJob(target.url("/hook")).put("queue", queue);
        job.withObject("input").put("body", "x".repeat(100_000));
        return job;
    }
}
