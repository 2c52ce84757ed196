package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.blackbox.harness.Json.time;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Gate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Retries that Sluice makes by itself, and those that a caller asks for. */
class RetriesIT extends OnEveryStore {

    @Test
    void failedAttemptsAreRetriedAndRemembered() {
        target.on("/flaky", call -> call.reply(call.number() < 3 ? 500 : 200));

        JsonNode job = service.run(retrying(5, job("/flaky")));

        assertThat(job.path("state").asText()).isEqualTo("succeeded");
        assertThat(job.hasNonNull("error")).isFalse();
        assertThat(job.path("attempts").findValuesAsText("number")).containsExactly("1", "2", "3");
        assertThat(job.at("/attempts/0/error").asText()).contains("500");
        assertThat(job.at("/attempts/2").hasNonNull("error")).isFalse();
        assertThat(target.calls()).extracting(Call::attempt).containsExactly(1, 2, 3);
    }

    @Test
    void jobWaitsForItsNextAttemptAsScheduled() {
        target.on("/down", call -> call.reply(503));
        ObjectNode job = job("/down");
        job.putObject("retry").put("backoff", "10m");
        String id = service.submit(job);
        target.awaitCalls("/down", 1);

        JsonNode waiting = service.awaitState(id, "scheduled");

        assertThat(Duration.between(time(waiting, "/attempts/0/endedAt"), time(waiting, "/runAt")))
                .isBetween(Duration.ofMinutes(5), Duration.ofMinutes(20));
    }

    @Test
    void gapNeitherOverflowsNorCollapsesOverEightyAttempts() {
        target.on("/down", call -> call.reply(500));
        ObjectNode job = job("/down");
        job.putObject("retry").put("attempts", 80).put("backoff", "5ms").put("maxBackoff", "40ms");

        JsonNode failed = service.run(job);

        assertThat(failed.path("state").asText()).isEqualTo("failed");
        assertThat(target.calls()).hasSize(80);
        List<Call> capped = target.calls().subList(10, 80);
        for (int i = 1; i < capped.size(); i++) {
            // The store's clock counts whole milliseconds.
            assertThat(Duration.between(capped.get(i - 1).at(), capped.get(i).at()))
                    .isGreaterThan(Duration.ofMillis(38));
        }
    }

    @Test
    void manualRetryReopensAFailedJobAndNumbersOnlyRise() {
        target.on("/flaky", call -> call.reply(call.number() < 4 ? 500 : 200));
        String id = service.submit(retrying(2, job("/flaky")));
        service.awaitState(id, "failed");

        JsonNode reopened =
                replica.post("/v1/jobs/" + id + "/retry").expect(200).json();

        assertThat(reopened.hasNonNull("finishedAt")).isFalse();
        assertThat(service.awaitState(id, "succeeded").path("attempts").findValuesAsText("number"))
                .containsExactly("1", "2", "3", "4");
        assertThat(target.calls()).extracting(Call::attempt).containsExactly(1, 2, 3, 4);
        assertThat(service.count(queue, "failed")).isZero();
    }

    @Test
    void manualRetryReopensACancelledJob() {
        String id = service.submit(job("/hook").put("delay", "1h"));
        service.post("/v1/jobs/" + id + "/cancel").expect(200);

        service.post("/v1/jobs/" + id + "/retry").expect(200);

        service.awaitState(id, "succeeded");
    }

    @Test
    void delayedJobThatIsRunNowLetsItsOldTimePassQuietly() {
        Duration delay = Duration.ofMillis(1500);
        pause();
        String id = service.submit(job("/hook").put("delay", delay.toString()));
        Instant oldTime = time(service.job(id), "/runAt");

        JsonNode now = replica.post("/v1/jobs/" + id + "/retry").expect(200).json();
        resume();
        service.awaitState(id, "succeeded");
        service.letPass(delay);

        assertThat(time(now, "/runAt")).isBefore(oldTime);
        assertThat(target.calls()).hasSize(1);
        assertThat(service.job(id).path("attempts")).hasSize(1);
    }

    @Test
    void runningOrSucceededJobCannotBeRetried() {
        Gate gate = target.hold("/hook");
        String id = service.submit(job("/hook"));

        service.awaitState(id, "running");
        assertThat(service.post("/v1/jobs/" + id + "/retry").problem(409)).contains("running");
        gate.open();
        service.awaitState(id, "succeeded");
        assertThat(service.post("/v1/jobs/" + id + "/retry").problem(409)).contains("succeeded");
    }

    @Test
    void manualRetryNeedsRoomLikeASubmit() {
        configure(Map.of("capacity", 1, "whenFull", "reject"));
        target.on("/gone", call -> call.reply(410));
        String id = service.run(job("/gone")).path("id").asText();
        service.submit(job("/hook").put("delay", "1h"));

        service.post("/v1/jobs/" + id + "/retry").problem(429);

        assertThat(service.state(id)).isEqualTo("failed");
    }

    @Test
    void queueRetryTakesTheFailedJobsThatFit() {
        target.on("/mended", call -> call.reply(call.attempt() == 1 ? 400 : 200));
        submitAll(nCopies(5, job("/mended")));
        service.awaitCount(queue, "failed", 5);
        configure(Map.of("capacity", 3));
        pause();

        replica.post("/v1/queues/" + queue + "/retry").expect(200);

        assertThat(service.count(queue, "queued")).isEqualTo(3);
        assertThat(service.count(queue, "failed")).isEqualTo(2);
        resume();
        service.awaitCount(queue, "succeeded", 3);
    }
}
