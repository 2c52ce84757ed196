package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Gate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CallbacksIT extends OnEveryStore {

    @Test
    void everyKindOfFinishPostsTheJobsSummary() {
        target.on("/gone", call -> call.reply(410));
        String succeeded = service.submit(callingBack(job("/hook")));
        String failed = service.submit(callingBack(job("/gone")));
        String cancelled = service.submit(callingBack(job("/hook").put("delay", "1h")));
        replica.post("/v1/jobs/" + cancelled + "/cancel").expect(200);
        service.post("/v1/jobs/" + cancelled + "/cancel").expect(200);

        List<Call> calls = awaitAllCallbacks(3);

        assertThat(calls)
                .extracting(call -> call.json().path("id").asText() + " "
                        + call.json().path("state").asText())
                .containsExactlyInAnyOrder(succeeded + " succeeded", failed + " failed", cancelled + " cancelled");
        assertThat(calls).allSatisfy(call -> {
            assertThat(call.method()).isEqualTo("POST");
            assertThat(call.header("Content-Type")).startsWith("application/json");
            assertThat(call.json().has("input")).isFalse();
        });
    }

    @Test
    void callbackTakesTheFinishedJobsPlaceInTheSameCommit() {
        configure(Map.of("capacity", 1, "whenFull", "reject"));
        Gate gate = target.hold("/done");

        service.run(callingBack(job("/hook")));

        assertThat(replica.count(queue, "queued", "running")).isEqualTo(1);
        replica.post("/v1/jobs", job("/hook")).problem(429);
        gate.open();
        awaitAllCallbacks(1);
    }

    @Test
    void callbackIsRetriedLikeAnyHttpJobAndTheWorkIsNot() {
        target.on("/done", call -> call.reply(call.number() == 1 ? 503 : 200));
        service.run(callingBack(job("/hook")));
        String callback = target.awaitCalls("/done", 1).get(0).jobId();

        assertThat(service.awaitState(callback, "scheduled").path("type").asText())
                .isEqualTo("http");
        service.post("/v1/jobs/" + callback + "/retry").expect(200);

        assertThat(awaitAllCallbacks(2)).extracting(Call::jobId).containsOnly(callback);
        assertThat(target.calls("/hook")).hasSize(1);
    }

    @Test
    void failedAttemptIsNoFinishButASecondFinishIs() {
        target.on("/down", call -> call.reply(500));
        String id =
                service.run(callingBack(retrying(3, job("/down")))).path("id").asText();
        awaitAllCallbacks(1);

        service.post("/v1/jobs/" + id + "/retry").expect(200);

        assertThat(awaitAllCallbacks(2)).extracting(Call::jobId).doesNotHaveDuplicates();
    }

    @Test
    void batchWhoseLastMembersEndTogetherCallsBackOnce() {
        Gate gate = target.hold("/member");
        // Starting one by one lets both replicas take some of the members.
        configure(Map.of("rate", 100));
        List<String> batches = postAtOnce(10, "/v1/batches", callingBack(batch(nCopies(4, job("/member"))))).stream()
                .map(reply -> reply.expect(202).id())
                .toList();
        target.awaitCalls("/member", 40);

        gate.open();

        List<Call> calls = awaitAllCallbacks(10);
        assertThat(calls)
                .extracting(call -> call.json().path("id").asText())
                .containsExactlyInAnyOrderElementsOf(batches);
        assertThat(calls).allSatisfy(call -> {
            assertThat(call.json().path("finished").asBoolean()).isTrue();
            assertThat(call.json().at("/counts/succeeded").asInt()).isEqualTo(4);
        });
    }

    @Test
    void cancelledBatchCallsBackOnce() {
        ObjectNode batch = callingBack(batch(nCopies(3, job("/hook").put("delay", "1h"))));
        String id = service.post("/v1/batches", batch).expect(202).id();

        postAtOnce(2, "/v1/batches/" + id + "/cancel", null);

        assertThat(awaitAllCallbacks(1).get(0).json().at("/counts/cancelled").asInt())
                .isEqualTo(3);
    }

    private ObjectNode callingBack(ObjectNode work) {
        return work.put("callback", target.url("/done"));
    }

    /** A callback is made in the commit that finishes its job, so an idle queue has none still to come. */
    private List<Call> awaitAllCallbacks(int expected) {
        target.awaitCalls("/done", expected);
        eventually().until(() -> service.count(queue, "scheduled", "queued", "running") == 0);
        assertThat(target.calls("/done")).hasSize(expected);
        return target.calls("/done");
    }
}
