package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.strings;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class IdempotencyIT extends OnEveryStore {

    private final String key = UUID.randomUUID().toString();

    @Test
    void fiftySubmitsAtOnceMakeOneJob() {
        service = keyed(service);
        replica = keyed(replica);

        List<Reply> replies = postAtOnce(50, "/v1/jobs", job("/hook"));

        assertThat(replies).extracting(Reply::status).containsOnly(202);
        String id = replies.get(0).id();
        assertThat(replies).extracting(Reply::id).containsOnly(id);
        service.awaitState(id, "succeeded");
        assertThat(ids(service.list("/v1/jobs?queue=" + queue))).containsExactly(id);
        assertThat(target.calls()).hasSize(1);
    }

    @Test
    void replayGivesTheFinishedJobQuotedOrBareWithOrWithoutWait() {
        String id = keyed(service).run(job("/hook")).path("id").asText();

        Reply replay = replica.withHeader("Idempotency-Key", '"' + key + '"').post("/v1/jobs?wait=1m", job("/hook"));

        assertThat(replay.expect(200).id()).isEqualTo(id);
        assertThat(replay.json().at("/result/status").asInt()).isEqualTo(200);
        assertThat(target.calls()).hasSize(1);
    }

    @Test
    void keyWithAnotherRequestIsRefused() {
        keyed(service).run(job("/hook"));

        assertThat(keyed(replica).post("/v1/jobs", job("/other")).problem(422)).contains("Idempotency-Key");
        keyed(replica).post("/v1/batches", batch(List.of(job("/hook")))).problem(422);

        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(1);
    }

    @Test
    void replayNeedsNoRoom() {
        configure(Map.of("capacity", 1, "maxWait", "5m", "paused", true));
        String id = keyed(service).submit(job("/hook"));
        var waiting = new Producer(service, "/v1/jobs", job("/other"));
        service.letPass(Duration.ofMillis(50));

        assertThat(keyed(service).submit(job("/hook"))).isEqualTo(id);

        waiting.hangUp();
    }

    @Test
    void refusedKeyCanBeUsedAgain() {
        configure(Map.of("capacity", 1, "whenFull", "reject"));
        String blocker = service.submit(job("/hook").put("delay", "1h"));
        keyed(service).post("/v1/jobs", job("/refused")).problem(429);
        keyed(service).post("/v1/jobs", job("/refused").put("delay", "soon")).problem(400);
        service.post("/v1/jobs/" + blocker + "/cancel").expect(200);

        keyed(replica).run(job("/accepted"));

        assertThat(target.calls()).extracting(Call::path).containsExactly("/accepted");
    }

    @Test
    void reservationStoresNoJobAndGivesTheIdOfItsSubmit() {
        configure(Map.of("capacity", 1, "whenFull", "reject"));
        String blocker = service.submit(job("/blocker").put("delay", "1h"));

        String id = keyed(service)
                .post("/v1/jobs/reservations", job("/hook"))
                .expect(200)
                .id();
        assertThat(keyed(replica).post("/v1/jobs/reservations", job("/hook")).id())
                .isEqualTo(id);
        keyed(replica).post("/v1/jobs", job("/hook")).problem(429);
        keyed(replica).post("/v1/jobs", job("/other")).problem(422);
        service.get("/v1/jobs/" + id).problem(404);
        service.post("/v1/jobs/" + blocker + "/cancel").expect(200);

        assertThat(keyed(replica).submit(job("/hook"))).isEqualTo(id);
        assertThat(keyed(service).run(job("/hook")).path("id").asText()).isEqualTo(id);
        assertThat(target.calls()).extracting(Call::path).containsExactly("/hook");
    }

    @Test
    void reservationIsCheckedAsASubmitIs() {
        assertThat(service.post("/v1/jobs/reservations", job("/hook")).problem(400))
                .contains("Idempotency-Key");
        assertThat(keyed(service)
                        .post("/v1/jobs/reservations", job("/hook").put("queue", "typo"))
                        .problem(400))
                .contains("typo");
    }

    @Test
    void batchSentManyTimesAtOnceIsStoredOnce() {
        service = keyed(service);
        replica = keyed(replica);

        List<Reply> replies = postAtOnce(10, "/v1/batches", batch(nCopies(3, job("/hook"))));

        JsonNode first = replies.get(0).expect(202).json();
        assertThat(replies).extracting(Reply::id).containsOnly(first.path("id").asText());
        assertThat(replies)
                .extracting(reply -> strings(reply.json().path("jobs")))
                .containsOnly(strings(first.path("jobs")));
        service.awaitCount(queue, "succeeded", 3);
        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(3);
    }

    @Test
    void replayOfABatchNamesTheJobsThatStoodInForDuplicates() {
        pause();
        String earlier = service.submit(job("/hook").put("unique", "a"));
        Object batch = Json.batch(List.of(
                job("/hook").put("unique", "a"),
                job("/hook").put("unique", "b"),
                job("/hook").put("unique", "b")));

        List<String> first = Json.strings(service.withHeader("Idempotency-Key", queue)
                .post("/v1/batches", batch)
                .expect(202)
                .json()
                .path("jobs"));

        assertThat(first).hasSize(3).startsWith(earlier);
        assertThat(Json.strings(replica.withHeader("Idempotency-Key", queue)
                        .post("/v1/batches", batch)
                        .expect(202)
                        .json()
                        .path("jobs")))
                .isEqualTo(first);
    }

    @Test
    void keyOfAReportCoversItsQueryAndItsUpload() {
        String path = "/v1/reports?queue=" + queue + "&metrics=";
        String id = keyed(service).post(path + "sum:n", "n\n1\n").expect(202).id();

        assertThat(keyed(replica)
                        .post(path + "sum:n&wait=1m", "n\n1\n")
                        .expect(200)
                        .id())
                .isEqualTo(id);
        keyed(replica).post(path + "max:n", "n\n1\n").problem(422);
        keyed(replica).post(path + "sum:n", "n\n2\n").problem(422);
    }

    private Client keyed(Client client) {
        return client.withHeader("Idempotency-Key", key);
    }
}
