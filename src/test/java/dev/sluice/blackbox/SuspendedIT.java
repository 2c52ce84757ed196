package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.outcome;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Stretch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A suspended job among the limits of its queue, in a batch, and in an operator's hands. */
class SuspendedIT extends WithSteps {

    @Test
    void suspendedJobIsCountedAndListedAsSuch() {
        assertFields(queueAsRead(), "{suspendedCapacity: 1000000}");
        assertThat(queueAsRead().path("counts").has("suspended")).isFalse();

        String id = suspended(work().put("key", "acme"));

        assertFields(queueAsRead().path("counts"), "{suspended: 1, running: 0, queued: 0, scheduled: 0}");
        assertFields(replica.get("/v1/queues/" + queue + "/keys/acme").json().path("counts"), "{suspended: 1}");
        assertThat(ids(replica.list("/v1/jobs?state=suspended&queue=" + queue))).containsExactly(id);
        assertFields(replica.job(id), "{error: null, waitingFor: [{step: 'go', kind: 'wait', signals: ['go']}]}");
        service.delete("/v1/queues/" + queue).problem(409);
        service.delete("/v1/types/" + type).problem(409);
    }

    @Test
    void releaseWithADelayIsAPostponementAndNoFailure() {
        Stretch run = begin(retrying(1, work()));

        run.settle(outcome(run.claimed(), "released").put("delay", "0s"));

        next(run.id()).succeed(1);
        assertFields(service.job(run.id()).at("/attempts/0"), "{error: null, paused: 'postponed'}");
    }

    @Test
    void suspendingFreesConcurrencyAndCapacity() {
        configure(Map.of("capacity", 1, "keyCapacity", 1, "concurrency", 1, "keyConcurrency", 1, "maxWait", "5m"));
        Stretch run = begin(work().put("key", "acme"));
        var producer = new Producer(service, "/v1/jobs", work().put("key", "acme"));

        run.suspendUntil("go");

        assertThat(producer.awaitStatus()).isEqualTo(202);
        Stretch second = Stretch.next(worker);
        service.signal(run.id(), "go", 1);
        assertThat(replica.state(run.id())).as("waking needs no room").isEqualTo("queued");
        assertThat(other.claimAll()).as("but running does").isEmpty();
        second.succeed(1);
        next(run.id()).succeed(1);
    }

    @Test
    void submitsWaitForSuspendedCapacityButSuspendingDoesNot() {
        configure(Map.of("suspendedCapacity", 1, "whenFull", "reject"));
        List<Stretch> runs = List.of(begin(), begin());

        runs.forEach(run -> run.suspendUntil("go"));

        assertThat(service.count(queue, "suspended")).isEqualTo(2);
        assertThat(service.post("/v1/jobs", work()).problem(429)).contains("suspendedCapacity");
        configure(Map.of("suspendedCapacity", 1, "maxWait", "5m"));
        var producer = new Producer(service, "/v1/jobs", work().put("delay", "1h"));
        wakeAndFinish(runs.get(0).id());
        assertThat(producer.isAnswered()).isFalse();
        replica.signal(runs.get(1).id(), "go", 1);
        assertThat(producer.awaitStatus()).isEqualTo(202);
    }

    @Test
    void badSuspendedCapacityIsRefused() {
        assertThat(service.put("/v1/queues/" + queue, Map.of("suspendedCapacity", -1))
                        .problem(400))
                .contains("suspendedCapacity");
    }

    @Test
    void suspendedJobHoldsBackItsKeyInOrder() {
        configure(Map.of("order", "key"));
        String first = suspended(work().put("key", "acme"));
        String second = service.submit(work().put("key", "acme").put("priority", 10));

        begin(work().put("key", "other")).succeed(1);
        assertThat(worker.claimAll()).isEmpty();

        wakeAndFinish(first);
        assertThat(workOff(1)).containsExactly(second);
    }

    @Test
    void suspendedJobKeepsItsUniqueNameUntilItIsReplaced() {
        ObjectNode job = work().put("unique", "order-7");
        String old = suspended(job);
        assertThat(replica.submit(job)).isEqualTo(old);

        Stretch fresh = begin(job.put("onDuplicate", "replace"));

        assertThat(service.awaitState(old, "cancelled").path("error").asText()).contains(fresh.id());
        assertThat(service.steps(fresh.id())).isEmpty();
        fresh.succeed(1);
    }

    @Test
    void jobThatHasStoredAStepNoLongerExpires() {
        String paused = service.newQueue(Map.of("paused", true));
        String id = suspended(work().put("expires", "3s"));
        String unstarted = service.submit(work().put("expires", "3s").put("queue", paused));

        service.awaitState(unstarted, "cancelled");

        wakeAndFinish(id);
    }

    @Test
    void batchAndLaterStepsWaitForASuspendedMember() {
        ObjectNode workflow = Json.batch(List.of(step("approve"), step("ship", "approve")));
        Reply stored = service.post("/v1/batches", workflow.put("callback", target.url("/done")))
                .expect(202);
        List<String> ids = Json.strings(stored.json().path("jobs"));

        next(ids.get(0)).suspendUntil("go");

        JsonNode batch = replica.get("/v1/batches/" + stored.id()).expect(200).json();
        assertFields(batch, "{finished: false, total: 2}");
        assertFields(batch.path("counts"), "{suspended: 1, blocked: 1, running: 0}");
        wakeAndFinish(ids.get(0));
        assertThat(workOff(1)).containsExactly(ids.get(1));
        assertFields(target.awaitCalls("/done", 1).get(0).json().path("counts"), "{succeeded: 2, suspended: null}");
    }

    @Test
    void cancelOfABatchEndsASuspendedMemberAndItsChild() {
        Stretch run = next(submitAll(List.of(work())).get(0));
        String child = run.child("part", work().put("delay", "1h"));
        run.suspendUntil("go");
        String batch = "/v1/batches/" + run.claimed().path("batch").asText();
        assertFields(replica.get(batch).json(), "{finished: false, total: 1}");

        service.post(batch + "/cancel").expect(200);

        service.awaitState(child, "cancelled");
        assertFields(replica.get(batch + "?wait=1m").json().path("counts"), "{cancelled: 1, suspended: null}");
    }

    @Test
    void bulkActionsFindSuspendedJobs() {
        suspended(work());
        suspended(work());
        Map<String, Object> filter = Map.of("filter", Map.of("queue", queue, "state", "suspended"));

        assertFields(replica.post("/v1/jobs/retry", filter).expect(200).json(), "{matched: 2, changed: 0}");
        assertFields(replica.post("/v1/jobs/cancel", filter).expect(200).json(), "{matched: 2, changed: 2}");
    }

    @Test
    void retryOfASuspendedJobNeedsAKnownStepToStartFrom() {
        Stretch run = begin();
        run.step("a", 1);
        run.step("b", 2);
        run.suspendUntil("go");

        retry(run.id()).problem(409);
        assertThat(retry(run.id(), "c").problem(400)).contains("\"c\"");
        assertThat(service.timeline(run.id())).hasSize(3);
        assertFields(retry(run.id(), "b").expect(200).json(), "{state: 'queued', waitingFor: null}");

        assertThat(replica.timeline(run.id())).containsExactly("step a succeeded");
        Stretch again = next(run.id());
        assertFields(again.claimed(), "{steps: 1}");
        retry(run.id(), "a").problem(409);
        again.step("b", 3);
        assertFields(service.steps(run.id()).get(1), "{name: 'b', value: 3}");
        again.succeed(1);
        retry(run.id(), "a").problem(409);
    }

    @Test
    void retryOfACancelledJobKeepsItsStepsAndItsDeadline() {
        Stretch run = begin();
        run.step("charge", 1);
        run.sleep("trial", "3d");
        run.suspend("trial");
        List<JsonNode> stored = service.steps(run.id());
        cancel(run.id()).expect(200);

        retry(run.id()).expect(200);

        Stretch again = next(run.id());
        assertFields(again.sleep("trial", "1s"), WAITING);
        assertThat(service.steps(run.id())).isEqualTo(stored);
        again.succeed(1);
    }

    private JsonNode queueAsRead() {
        return replica.get("/v1/queues/" + queue).expect(200).json();
    }
}
