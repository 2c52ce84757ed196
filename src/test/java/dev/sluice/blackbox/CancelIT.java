package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class CancelIT extends OnEveryStore {

    @Test
    void cancelledJobNeverStarts() {
        pause();
        String queued = service.submit(job("/cancelled"));
        String scheduled = service.submit(job("/cancelled").put("delay", "200ms"));

        for (String id : List.of(queued, scheduled)) {
            assertThat(cancel(replica, id).expect(200).json().path("state").asText())
                    .isEqualTo("cancelled");
        }
        resume();
        service.run(job("/later").put("delay", "200ms"));

        assertThat(target.calls()).extracting(Call::path).containsExactly("/later");
        assertThat(service.count(queue, "cancelled")).isEqualTo(2);
    }

    @Test
    void cancelHangsUpOnTheTargetWhicheverReplicaIsAsked() {
        target.hold("/hang");
        List<String> ids = submitAll(nCopies(10, retrying(5, job("/hang").put("timeout", "1h"))));
        target.awaitCalls("/hang", 10);

        for (int turn = 0; turn < ids.size(); turn++) {
            cancel(either(turn), ids.get(turn)).expect(200);
        }

        eventually().untilAsserted(() -> assertThat(target.openConnections()).isZero());
        service.letPass(Duration.ofMillis(200));
        assertThat(target.calls()).hasSize(10);
        assertThat(service.count(queue, "cancelled")).isEqualTo(10);
        assertThat(service.job(ids.get(0)).at("/attempts/0").hasNonNull("endedAt"))
                .isTrue();
    }

    @Test
    void cancelIsRepeatable() {
        String id = service.submit(job("/hook").put("delay", "1h"));

        JsonNode first = cancel(service, id).expect(200).json();
        JsonNode second = cancel(replica, id).expect(200).json();

        assertThat(second).isEqualTo(first);
        assertThat(service.count(queue, "cancelled")).isEqualTo(1);
    }

    @Test
    void cancelAnswersThoseWhoWait() {
        String id = service.submit(job("/hook").put("delay", "1h"));
        CompletableFuture<Reply> waiter = service.sendAsync("GET", "/v1/jobs/" + id + "?wait=5m", null);
        service.letPass(Duration.ZERO);

        cancel(replica, id).expect(200);

        assertThat(waiter.join().json().path("state").asText()).isEqualTo("cancelled");
    }

    @Test
    void jobThatSucceededOrFailedCannotBeCancelled() {
        target.on("/gone", call -> call.reply(410));
        String succeeded = service.run(job("/hook")).path("id").asText();
        String failed = service.run(job("/gone")).path("id").asText();

        assertThat(cancel(service, succeeded).problem(409)).contains("succeeded");
        assertThat(cancel(service, failed).problem(409)).contains("failed");
    }

    @Test
    void cancelThatRacesCompletionAgreesWithTheFinalState() {
        int jobs = 40;
        var cancels = new ConcurrentHashMap<String, List<CompletableFuture<Reply>>>();
        target.on("/race", call -> {
            String path = "/v1/jobs/" + call.jobId() + "/cancel";
            cancels.put(
                    call.jobId(),
                    List.of(service.sendAsync("POST", path, null), replica.sendAsync("POST", path, null)));
            // From ahead of the cancels to just behind them.
            if (call.number() % 2 == 0) {
                call.reply(200);
            } else {
                call.replyAfter(Duration.ofMillis(call.number()), 200);
            }
        });
        configure(Map.of("concurrency", 2));

        List<String> ids = submitAll(nCopies(jobs, retrying(5, job("/race"))));
        eventually().until(() -> cancels.size() == jobs);

        for (String id : ids) {
            List<Integer> statuses =
                    cancels.get(id).stream().map(reply -> reply.join().status()).toList();
            assertThat(statuses).isIn(List.of(200, 200), List.of(409, 409));
            JsonNode job = service.awaitState(id, statuses.get(0) == 200 ? "cancelled" : "succeeded");
            assertThat(job.path("attempts")).hasSize(1);
        }
        service.letPass(Duration.ofMillis(100));
        assertThat(service.count(queue, "cancelled", "succeeded")).isEqualTo(jobs);
        assertThat(target.calls()).hasSize(jobs);
    }

    private static Reply cancel(Client client, String id) {
        return client.post("/v1/jobs/" + id + "/cancel");
    }
}
