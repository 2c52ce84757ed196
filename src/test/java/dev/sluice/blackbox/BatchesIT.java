package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.strings;
import static dev.sluice.testkit.Waits.PATIENCE;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatchesIT extends OnEveryStore {

    @Test
    void batchShowsLiveCountsUntilItIsFinished() {
        Gate gate = target.hold("/slow");
        target.on("/gone", call -> call.reply(410));

        Reply reply = service.post("/v1/batches", batch(List.of(job("/hook"), job("/gone"), job("/slow"))))
                .expect(202);

        String path = "/v1/batches/" + reply.id();
        assertThat(reply.header("Location")).endsWith(path);
        assertThat(reply.json().required("finished").asBoolean()).isFalse();
        List<String> members = strings(reply.json().path("jobs"));
        assertThat(service.awaitState(members.get(0), "succeeded").path("batch").asText())
                .isEqualTo(reply.id());
        service.awaitState(members.get(1), "failed");
        service.awaitState(members.get(2), "running");
        JsonNode live = replica.get(path + "?wait=50ms").expect(200).json();
        assertThat(live.required("finished").asBoolean()).isFalse();
        assertThat(live.path("counts")).isEqualTo(Json.parse("""
                {"scheduled": 0, "queued": 0, "running": 1, "succeeded": 1, "failed": 1, "cancelled": 0}"""));
        gate.open();
        assertThat(awaitFinished(reply.id()).at("/counts/succeeded").asInt()).isEqualTo(2);
    }

    @Test
    void oneBadMemberStoresNoneAndIsNamed() {
        Reply reply =
                service.post("/v1/batches", batch(List.of(job("/a"), job("/b").put("delay", "soon"))));

        assertThat(reply.problem(400)).contains("jobs[1]", "delay");
        assertThat(service.list("/v1/jobs?queue=" + queue)).isEmpty();
    }

    @Test
    void batchThatDoesNotFitOneOfItsQueuesStoresNone() {
        String small = service.newQueue(Map.of("capacity", 2, "whenFull", "reject"));
        ObjectNode inSmall = job("/hook").put("queue", small).put("delay", "1h");
        service.submit(inSmall);

        service.post("/v1/batches", batch(List.of(job("/hook"), inSmall, inSmall)))
                .problem(429);

        assertThat(service.list("/v1/jobs?queue=" + queue)).isEmpty();
        assertThat(service.count(small, "scheduled")).isEqualTo(1);
    }

    @Test
    void batchThatCanNeverFitIsRefusedWithoutWaiting() {
        configure(Map.of("capacity", 3, "keyCapacity", 2, "maxWait", "5m"));
        List<ObjectNode> fourKeys = Stream.of("a", "b", "c", "d")
                .map(key -> job("/hook").put("key", key))
                .toList();

        assertThat(service.post("/v1/batches", batch(fourKeys)).problem(413)).contains("capacity");
        assertThat(service.post("/v1/batches", batch(nCopies(3, job("/hook")))).problem(413))
                .contains("keyCapacity");
    }

    @Test
    void batchWaitsForRoomForAllItsJobs() {
        configure(Map.of("capacity", 3, "maxWait", "5m"));
        String blocker = service.submit(job("/hook").put("delay", "1h"));
        var producer = new Producer(service, "/v1/batches", batch(nCopies(3, job("/hook"))));
        service.letPass(Duration.ofMillis(50));
        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(1);

        replica.post("/v1/jobs/" + blocker + "/cancel").expect(200);

        assertThat(producer.awaitStatus()).isEqualTo(202);
        service.awaitCount(queue, "succeeded", 3);
    }

    @Test
    void largestBatchIsStoredListedAndCancelledWhole() {
        pause();
        Reply reply = service.post("/v1/batches", batch(nCopies(10_000, job("/hook"))))
                .expect(202);

        List<String> listed = ids(replica.list("/v1/jobs?limit=1000&batch=" + reply.id()));
        JsonNode cancelled = replica.post("/v1/batches/" + reply.id() + "/cancel")
                .expect(200)
                .json();

        assertThat(listed.size()).isEqualTo(10_000);
        assertThat(Set.copyOf(listed)).isEqualTo(Set.copyOf(strings(reply.json().path("jobs"))));
        assertThat(cancelled.at("/counts/cancelled").asInt()).isEqualTo(10_000);
        assertThat(service.count(queue, "cancelled")).isEqualTo(10_000);
    }

    @Test
    void cancelStopsTheUnfinishedMembersOnly() {
        target.hold("/hang");
        List<ObjectNode> jobs = List.of(
                job("/hook"), job("/hang").put("timeout", "1h"), job("/later").put("delay", "1h"));
        String id = service.post("/v1/batches", batch(jobs)).expect(202).id();
        service.awaitCount(queue, "succeeded", 1);
        target.awaitCalls("/hang", 1);

        JsonNode cancelled =
                replica.post("/v1/batches/" + id + "/cancel").expect(200).json();

        assertThat(cancelled.path("finished").asBoolean()).isTrue();
        assertThat(cancelled.at("/counts/succeeded").asInt()).isEqualTo(1);
        assertThat(cancelled.at("/counts/cancelled").asInt()).isEqualTo(2);
        service.post("/v1/batches/" + id + "/cancel").expect(200);
    }

    @Test
    void retryTakesTheFailedMembersThatFit() {
        target.on("/mended", call -> call.reply(call.attempt() == 1 ? 400 : 200));
        List<ObjectNode> jobs = List.of(job("/hook"), job("/mended"), job("/mended"), job("/mended"));
        String id = service.post("/v1/batches?wait=1m", batch(jobs)).expect(200).id();
        configure(Map.of("capacity", 2));

        replica.post("/v1/batches/" + id + "/retry").expect(200);
        assertThat(awaitFinished(id).at("/counts/failed").asInt()).isEqualTo(1);
        replica.post("/v1/batches/" + id + "/retry").expect(200);

        assertThat(awaitFinished(id).at("/counts/succeeded").asInt()).isEqualTo(4);
        assertThat(target.calls("/hook")).hasSize(1);
    }

    @Test
    void retryOfAMemberReopensItsBatch() {
        target.on("/mended", call -> call.reply(call.attempt() == 1 ? 400 : 200));
        Reply reply =
                service.post("/v1/batches", batch(List.of(job("/mended")))).expect(202);
        awaitFinished(reply.id());
        pause();

        service.post("/v1/jobs/" + reply.json().at("/jobs/0").asText() + "/retry")
                .expect(200);

        assertThat(replica.get("/v1/batches/" + reply.id())
                        .json()
                        .required("finished")
                        .asBoolean())
                .isFalse();
        resume();
        assertThat(awaitFinished(reply.id()).at("/counts/succeeded").asInt()).isEqualTo(1);
    }

    private JsonNode awaitFinished(String id) {
        JsonNode batch = replica.get("/v1/batches/" + id + "?wait=" + PATIENCE)
                .expect(200)
                .json();
        assertThat(batch.path("finished").asBoolean()).as("%s", batch).isTrue();
        return batch;
    }
}
