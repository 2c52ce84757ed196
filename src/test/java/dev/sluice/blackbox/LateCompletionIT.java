package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Claimer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An {@code http} job whose target answers 202, and settles its claim later. */
class LateCompletionIT extends OnEveryStore {

    @Test
    void theJobRunsOnPastItsTimeOutUntilItsClaimIsSettled() {
        target.on("/", call -> call.reply(202));
        String id = service.submit(retrying(1, late("1h")).put("timeout", "2s"));
        Call call = target.awaitCalls("/", 1).get(0);

        service.letPass(Duration.ofMillis(2500));
        assertThat(service.state(id)).isEqualTo("running");

        assertThat(settle(call, "succeeded")).isEqualTo("settled");
        assertThat(service.awaitState(id, "succeeded").get("result").asText()).isEqualTo("late");
        assertThat(settle(call, "succeeded")).isEqualTo("settled");
    }

    @Test
    void aSettleThatOvertakesThe202Stands() {
        target.on("/", call -> {});
        String id = service.submit(late("1h").put("callback", target.url("/done")));
        Call call = target.awaitCalls("/", 1).get(0);

        assertThat(settle(call, "succeeded")).isEqualTo("settled");
        call.reply(202);

        target.awaitCalls("/done", 1);
        service.awaitCount(queue, "succeeded", 2);
        assertThat(service.job(id).get("result").asText()).isEqualTo("late");
        assertThat(target.calls()).hasSize(2);
    }

    @Test
    void anAttemptThatIsNeverSettledTimesOutAndIsRetriedUnderANewClaim() {
        target.on("/", call -> call.reply(call.number() == 1 ? 202 : 200));

        JsonNode job = service.awaitState(service.submit(retrying(2, late("1s"))), "succeeded");

        assertThat(job.at("/attempts/0/error").asText()).contains("timed out");
        assertThat(job.at("/result/status").asInt()).isEqualTo(200);
        assertThat(settle(target.calls().get(0), "succeeded")).isEqualTo("lost");
    }

    @Test
    void aFailureThatIsSettledIsRetried() {
        target.on("/", call -> call.reply(202));
        String id = service.submit(retrying(2, late("1h")));

        settle(target.awaitCalls("/", 1).get(0), "failed");
        settle(target.awaitCalls("/", 2).get(1), "succeeded");

        assertThat(service.awaitState(id, "succeeded").at("/attempts/0/error").asText())
                .isEqualTo("no paper");
    }

    @Test
    void aJobThatWaitsForItsSettleCanBeCancelled() {
        target.on("/", call -> call.reply(202));
        String id = service.submit(late("1h"));
        eventually().until(() -> service.job(id).at("/result/status").asInt() == 202);

        replica.post("/v1/jobs/" + id + "/cancel").expect(200);

        assertThat(settle(target.calls().get(0), "succeeded")).isEqualTo("cancelled");
    }

    @Test
    void withoutCompleteWithinA202IsADeliveryAndNoClaimIsSent() {
        target.on("/", call -> call.reply(202));

        service.awaitState(service.submit(job("/")), "succeeded");

        assertThat(target.calls().get(0).header("sluice-claim")).isNull();
    }

    private ObjectNode late(String within) {
        ObjectNode job = job("/");
        job.withObjectProperty("input").put("completeWithin", within);
        return job;
    }

    private String settle(Call call, String outcome) {
        Map<String, String> item = outcome.equals("failed")
                ? Map.of("claim", call.header("sluice-claim"), "outcome", outcome, "error", "no paper")
                : Map.of("claim", call.header("sluice-claim"), "outcome", outcome, "result", "late");
        return Claimer.statuses(replica.post("/v1/claims/settle", Map.of("items", List.of(item))))
                .get(0);
    }
}
