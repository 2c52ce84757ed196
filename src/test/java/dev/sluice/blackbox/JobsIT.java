package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.blackbox.harness.Json.time;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A job from its submit to its end. */
class JobsIT extends OnEveryStore {

    @Test
    void submitIsAnsweredBeforeTheWorkIsDone() {
        Gate gate = target.hold("/hook");

        Reply reply = service.post("/v1/jobs", job("/hook")).expect(202);

        assertThat(reply.id()).matches("[A-Za-z0-9_~-]+");
        assertThat(reply.header("Location")).endsWith("/v1/jobs/" + reply.id());
        assertThat(reply.header("Content-Type")).startsWith("application/json");
        assertThat(reply.json().path("state").asText()).isIn("queued", "running");
        assertThat(replica.awaitState(reply.id(), "running").hasNonNull("finishedAt"))
                .isFalse();
        gate.open();
        replica.awaitState(reply.id(), "succeeded");
    }

    @Test
    void finishedJobTellsWhatHappened() {
        JsonNode job = service.run(job("/hook"));

        assertThat(job.path("state").asText()).isEqualTo("succeeded");
        assertThat(job.path("type").asText()).isEqualTo("http");
        assertThat(job.path("queue").asText()).isEqualTo(queue);
        assertThat(job.path("key").asText()).isEqualTo("127.0.0.1:" + target.port());
        assertThat(job.at("/input/url").asText()).isEqualTo(target.url("/hook"));
        assertThat(job.at("/retry/attempts").asInt()).isEqualTo(12);
        assertThat(job.at("/result/status").asInt()).isEqualTo(200);
        assertThat(job.at("/result/body").asText()).isEqualTo("ok");
        assertThat(job.hasNonNull("error")).isFalse();
        assertThat(job.path("attempts")).hasSize(1);
        assertThat(job.at("/attempts/0/number").asInt()).isEqualTo(1);
        assertThat(Stream.of("/createdAt", "/runAt", "/attempts/0/startedAt", "/attempts/0/endedAt", "/finishedAt")
                        .map(field -> time(job, field)))
                .isSorted();
        assertThat(target.calls())
                .extracting(Call::jobId)
                .containsExactly(job.path("id").asText());
    }

    @Test
    void submitThatWaitsGetsTheFinalJobEvenIfItFailed() {
        target.on("/gone", call -> call.reply(410));

        JsonNode good =
                service.post("/v1/jobs?wait=1m", job("/hook")).expect(200).json();
        JsonNode bad =
                service.post("/v1/jobs?wait=PT1M", job("/gone")).expect(200).json();

        assertThat(good.path("state").asText()).isEqualTo("succeeded");
        assertThat(bad.path("state").asText()).isEqualTo("failed");
        assertThat(bad.path("error").asText()).contains("410");
    }

    @Test
    void waitThatRunsOutGivesTheJobAsItStands() {
        pause();
        Instant before = Instant.now();

        Reply submitted = service.post("/v1/jobs?wait=150ms", job("/hook")).expect(202);
        Reply read = replica.get("/v1/jobs/" + submitted.id() + "?wait=150ms").expect(200);

        assertThat(Duration.between(before, Instant.now())).isGreaterThanOrEqualTo(Duration.ofMillis(300));
        assertThat(submitted.header("Location")).endsWith(submitted.id());
        assertThat(read.json().path("state").asText()).isEqualTo("queued");
    }

    @Test
    void everyWaiterOnEveryReplicaIsAnswered() {
        Gate gate = target.hold("/hook");
        String id = service.submit(job("/hook"));
        List<CompletableFuture<Reply>> waiters = IntStream.range(0, 20)
                .mapToObj(turn -> either(turn).sendAsync("GET", "/v1/jobs/" + id + "?wait=5m", null))
                .toList();
        service.awaitState(id, "running");

        gate.open();

        assertThat(waiters)
                .allSatisfy(waiter ->
                        assertThat(waiter.join().json().path("state").asText()).isEqualTo("succeeded"));
    }

    @Test
    void jobOutlivesTheCallerThatWaitedForIt() {
        Gate gate = target.hold("/hook");
        var caller = new Producer(service, "/v1/jobs?wait=5m", job("/hook"));
        String id = target.awaitCalls("/hook", 1).get(0).jobId();

        caller.hangUp();
        service.letPass(Duration.ofMillis(100));
        gate.open();

        assertThat(service.awaitState(id, "succeeded").path("attempts")).hasSize(1);
    }

    @Test
    void delayedJobStartsNoSoonerThanItsTime() {
        JsonNode accepted = service.post("/v1/jobs", job("/hook").put("delay", "400ms"))
                .expect(202)
                .json();

        service.awaitState(accepted.path("id").asText(), "succeeded");

        Instant due = time(accepted, "/runAt");
        assertThat(accepted.path("state").asText()).isEqualTo("scheduled");
        assertThat(Duration.between(time(accepted, "/createdAt"), due)).isEqualTo(Duration.ofMillis(400));
        assertThat(target.calls().get(0).at()).isAfterOrEqualTo(due);
    }

    @Test
    void runAtTakesAnyOffsetAndIsShownInUtc() {
        Instant due = Instant.now().plus(Duration.ofDays(2)).truncatedTo(ChronoUnit.SECONDS);
        String inIndia = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(due.atOffset(ZoneOffset.ofHoursMinutes(5, 30)));

        JsonNode job = replica.job(service.submit(job("/hook").put("runAt", inIndia)));

        assertThat(job.path("state").asText()).isEqualTo("scheduled");
        assertThat(job.path("runAt").asText()).endsWith("Z");
        assertThat(time(job, "/runAt")).isEqualTo(due);
    }

    @Test
    void runAtInThePastMeansNow() {
        service.awaitState(service.submit(job("/hook").put("runAt", "2020-01-01T00:00:00Z")), "succeeded");
    }

    @Test
    void jobInTheFarFutureDelaysNoOther() {
        String later = service.submit(job("/later").put("delay", "7d"));

        service.awaitState(service.submit(job("/soon").put("delay", "100ms")), "succeeded");

        assertThat(service.state(later)).isEqualTo("scheduled");
    }

    @Test
    void timeoutEndsTheAttemptAndItsCall() {
        target.hold("/hang");

        JsonNode job = service.run(retrying(2, job("/hang").put("timeout", "200ms")));

        assertThat(job.path("state").asText()).isEqualTo("failed");
        assertThat(job.path("error").asText()).containsIgnoringCase("time").contains("200ms");
        assertThat(job.path("attempts")).hasSize(2);
    }

    @Test
    void runningJobShowsItsProgressOnEveryReplica() {
        Gate gate = target.hold("/slow");
        var urls = List.of(target.url("/a"), target.url("/b"), target.url("/slow"));
        String id = service.submit(Json.job("fetch", Map.of("urls", urls)).put("queue", queue));

        eventually()
                .untilAsserted(() -> assertThat(List.of(service, replica))
                        .allSatisfy(client -> assertThat(client.job(id).path("progress"))
                                .isEqualTo(Json.parse("{\"done\": 2, \"total\": 3}"))));

        gate.open();
        assertThat(service.awaitState(id, "succeeded").at("/progress/done").asInt())
                .isEqualTo(3);
    }
}
