package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.items;
import static dev.sluice.blackbox.harness.Claimer.outcome;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.loose;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.blackbox.harness.Json.time;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Stretch;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a worker sends for a durable function's steps, and the list of them. */
class StepsIT extends WithSteps {

    @Test
    void stepsAreListedOldestFirstInPages() {
        Stretch run = begin();
        assertThat(run.claimed().has("steps")).isFalse();
        assertThat(service.steps(run.id())).isEmpty();

        assertFields(
                run.send(run.tried("z", 1).put("took", 250).set("value", loose("{paid: 7.50}"))),
                "{status: 'held', state: 'succeeded', attempts: 1, value: null}");
        run.send(run.tried("y", 1));
        run.send(run.tried("x", 1).put("error", "no café").put("permanent", true));
        run.sleep("w", "1h");
        run.await("v");
        run.suspend("w", "v");

        List<JsonNode> entries = service.list("/v1/jobs/" + run.id() + "/steps?limit=2");
        assertThat(entries).isEqualTo(replica.steps(run.id())).hasSize(5);
        assertFields(
                entries.get(0),
                "{name: 'z', kind: 'step', state: 'succeeded', value: {paid: 7.50}, error: null, until: null}");
        assertFields(entries.get(1), "{name: 'y', state: 'succeeded', value: null}");
        assertFields(entries.get(2), "{name: 'x', state: 'failed', value: null, error: 'no café', attempts: 1}");
        assertFields(entries.get(3), "{name: 'w', kind: 'sleep', state: 'waiting', endedAt: null}");
        assertFields(entries.get(4), "{name: 'v', kind: 'wait', state: 'waiting', signals: ['v'], until: null}");
        assertThat(time(entries.get(0), "/startedAt")).isBefore(time(entries.get(0), "/endedAt"));

        service.signal(run.id(), "v", 1);
        Stretch resumed = next(run.id());
        assertFields(resumed.claimed(), "{steps: 5}");
        resumed.succeed(1);
        assertThat(service.timeline(run.id())).endsWith("sleep w cancelled", "wait v cancelled");
    }

    @Test
    void listRefusesWhatItCannotAnswer() {
        String path = "/v1/jobs/" + suspended(work()) + "/steps";

        service.get("/v1/jobs/none/steps").problem(404);
        assertThat(service.get(path + "?limit=0").problem(400)).contains("limit");
        assertThat(service.get(path + "?limit=1001").problem(400)).contains("limit");
        assertThat(service.get(path + "?cursor=nonsense").problem(400)).contains("cursor");
    }

    @Test
    void eachCallIsSafeToRepeatAtAnyReplica() {
        Stretch run = begin(retrying(3, work()));
        service.signal(run.id(), "go", 1);
        service.signal(run.id(), "go", 2);
        ObjectNode failure = run.tried("flaky", 1).put("error", "boom").put("retryAfter", "1h");
        List<ObjectNode> calls = List.of(
                run.tried("charge", 1).put("value", 7),
                failure.set("retry", loose("{maxBackoff: '2h'}")),
                run.item("sleep", "nap").put("for", "1h"),
                run.waiting("go", "go"),
                run.item("start", "part").set("job", work().put("delay", "1h")));

        List<Reply> replies = postAtOnce(6, "/v1/claims/steps", Map.of("items", calls));

        List<JsonNode> answers = items(replies.get(0));
        assertThat(replies).extracting(Claimer::items).containsOnly(answers);
        assertFields(answers.get(1), "{state: 'waiting', attempts: 1, error: 'boom'}");
        assertFields(answers.get(3), "{value: {name: 'go', value: 1}}");
        assertThat(service.count(queue, "scheduled")).as("children").isOne();
        List<JsonNode> stored = service.steps(run.id());
        assertThat(run.through(worker).sendAll(calls)).isEqualTo(answers);
        assertThat(service.steps(run.id())).isEqualTo(stored).hasSize(5);
        assertFields(run.await("go#2"), "{value: {name: 'go', value: 2}}");

        run.suspend("nap");
        run.through(worker).suspend("nap");
        assertThat(service.awaitState(run.id(), "suspended").path("attempts")).hasSize(1);
    }

    @Test
    void storedValueIsNeverReplaced() {
        Stretch run = begin();
        run.step("charge", 1);

        run.step("charge", 2);
        run.send(run.tried("charge", 2).put("error", "boom"));

        assertFields(service.steps(run.id()).get(0), "{state: 'succeeded', value: 1, attempts: 1}");
        run.succeed(1);
    }

    @Test
    void staleClaimStoresNothingAndTakesNoSignal() {
        String id = service.submit(retrying(2, work()));
        service.signal(id, "go", 1);
        Stretch stale = new Stretch(worker, worker.next("1s"));
        Stretch current = next(id);

        assertThat(Stream.of(stale.step("charge", 1), stale.await("go"), stale.start("part", work())))
                .allSatisfy(answer -> assertFields(answer, "{status: 'lost', state: null}"));
        assertThat(worker.settle(stale.suspension("go"))).isEqualTo("lost");
        assertFields(stale.send(stale.tried("charge", 1).put("claim", "none")), "{status: 'lost'}");

        assertThat(service.steps(id)).isEmpty();
        assertThat(ids(service.list("/v1/jobs?queue=" + queue))).containsExactly(id);
        assertFields(current.await("go"), "{value: {name: 'go', value: 1}}");
        current.suspendUntil("go#2");
        assertFields(current.step("late", 1), "{status: 'lost'}");
    }

    @Test
    void callOfACancelledJobStoresNothing() {
        Stretch run = begin();
        cancel(run.id()).expect(200);

        assertFields(run.step("charge", 1), "{status: 'cancelled'}");
        assertFields(run.start("part", work()), "{status: 'cancelled'}");

        assertThat(service.steps(run.id())).isEmpty();
        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(1);
    }

    @Test
    void badItemCostsItsNeighboursNothing() {
        Stretch bad = begin();
        Stretch good = begin();
        List<Map.Entry<String, ObjectNode>> mistakes = List.of(
                Map.entry("name", bad.tried("", 1)),
                Map.entry("name", bad.tried("x".repeat(513), 1)),
                Map.entry("name", bad.tried("two\nlines", 1)),
                Map.entry("kind", bad.item("nap", "a")),
                Map.entry("attempt", bad.tried("a", 0)),
                Map.entry("took", bad.tried("a", 1).put("took", -1)),
                Map.entry("colour", bad.tried("a", 1).put("colour", "red")),
                Map.entry("attempts", bad.tried("a", 1).put("error", "boom").set("retry", loose("{attempts: 0}"))),
                Map.entry("for", bad.item("sleep", "a")),
                Map.entry("for", bad.item("sleep", "a").put("for", "soon")),
                Map.entry("signals", bad.waiting("a")),
                Map.entry("job", bad.item("start", "a")),
                Map.entry("children", bad.item("join", "a")));

        for (var mistake : mistakes) {
            List<JsonNode> answers = bad.sendAll(List.of(mistake.getValue(), good.tried("x".repeat(512), 1)));

            assertFields(answers.get(0), "{status: 'invalid'}");
            assertThat(answers.get(0).path("error").asText()).contains(mistake.getKey());
            assertFields(answers.get(1), SUCCEEDED);
        }

        assertThat(service.steps(bad.id())).isEmpty();
        assertThat(worker.settle(bad.suspension("never asked"))).isEqualTo("invalid");
        assertThat(worker.settle(outcome(bad.claimed(), "suspended"))).isEqualTo("invalid");
        finish(List.of(bad.claimed(), good.claimed()));
    }

    @Test
    void requestThatIsWrongAsAWholeIsRefused() {
        Stretch run = begin();

        assertThat(service.post("/v1/claims/steps", "{}").problem(400)).contains("items");
        Reply tooMany = service.post("/v1/claims/steps", Map.of("items", nCopies(1001, run.tried("a", 1))));

        assertThat(tooMany.status()).isIn(400, 413);
        assertThat(service.steps(run.id())).isEmpty();
        run.succeed(1);
    }

    @Test
    void failedTryWaitsForItsBackoffAndTheLastIsFinal() {
        Stretch first = begin(retrying(2, work()));
        assertFields(first.send(first.tried("flaky", 1).put("error", "boom 1")), "{state: 'waiting', attempts: 1}");
        first.suspend("flaky");

        Stretch second = next(first.id());
        assertFields(second.send(second.item("step", "flaky")), "{status: 'held', state: 'running', attempts: 1}");
        assertFields(
                second.send(second.tried("flaky", 2).put("error", "boom 2")),
                "{state: 'failed', attempts: 2, error: 'boom 2'}");

        second.succeed("caught");
    }

    @Test
    void largeValueIsReadByItsCursor() {
        Stretch run = begin();
        String text = "x".repeat(5000);
        run.step("before", 1);
        service.signal(run.id(), "doc", text);

        JsonNode answer = run.await("doc");
        run.step("after", 2);

        assertFields(answer, "{state: 'succeeded', value: null}");
        String path = "/v1/jobs/" + run.id() + "/steps?limit=1&cursor="
                + answer.required("cursor").asText();
        assertFields(
                items(service.get(path)).get(0), "{name: 'doc', value: {name: 'doc', value: '%s'}}".formatted(text));
        run.succeed(1);
    }

    @Test
    void entryPastALimitOfSizeIsInvalid() {
        Stretch run = begin();
        String full = "x".repeat((1 << 20) - 2);

        assertInvalid(run.step("large", full + "x"), "1 MiB");
        for (int part = 0; part < 15; part++) {
            assertFields(run.step("part " + part, full), SUCCEEDED);
        }
        assertFields(run.step("half", "x".repeat(500_000)), SUCCEEDED);
        assertInvalid(run.step("last", full), "16 MiB");

        assertThat(service.steps(run.id())).hasSize(16);
        run.failForGood("too large");
        service.delete("/v1/jobs/" + run.id()).expect(204);
    }

    @Test
    void entryPastTenThousandIsInvalid() {
        Stretch run = begin();
        run.steps("turn", 10_000);

        assertInvalid(run.sleep("nap", "1h"), "10,?000");

        assertFields(run.step("turn", 1), SUCCEEDED);
        assertThat(service.steps(run.id()))
                .extracting(entry -> entry.path("value").asInt())
                .isEqualTo(IntStream.rangeClosed(1, 10_000).boxed().toList());
        run.failForGood("too many");
        service.delete("/v1/jobs/" + run.id()).expect(204);
    }

    private static void assertInvalid(JsonNode answer, String cause) {
        assertFields(answer, "{status: 'invalid'}");
        assertThat(answer.path("error").asText()).containsPattern(cause);
    }
}
