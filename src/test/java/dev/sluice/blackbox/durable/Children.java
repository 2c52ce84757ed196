package dev.sluice.blackbox.durable;

import static dev.sluice.blackbox.durable.Stage.newName;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.loose;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.durable.Stage.ByHand;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Stretch;
import dev.sluice.blackbox.harness.Target;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Jobs that a durable function starts and joins. */
final class Children {

    private static final String JOIN = "join:[0-9a-f]{12}";

    private Children() {}

    /** The operation that starts this job, which has the default retries. */
    static String start(String name, ObjectNode job) {
        return "{start: '%s', job: %s}".formatted(name, job.deepCopy().without("retry"));
    }

    /** The child that this entry has started, once it has. */
    static Run child(Stage stage, Run parent, String name) {
        parent.awaitInTimeline("start " + name + " succeeded");
        return stage.runOf(parent.entry(name).required("value").asText());
    }

    static void areStoredOnceAndJoinedInOrder(Stage stage) {
        String key = newName();
        Run parent = stage.run("[{join: []}, %s, %s, {join: true}]"
                .formatted(
                        start("slow", stage.job("[{wait: 'go'}]").put("key", key)),
                        start("quick", stage.job("[{step: 'work', value: 2}]").put("key", key))));
        Run slow = child(stage, parent, "slow");
        Run quick = child(stage, parent, "quick");
        quick.succeeds();
        assertFields(parent.suspendsOn(JOIN).at("/waitingFor/0"), "{kind: 'join', child: '%s'}".formatted(slow.id()));

        slow.signal("go", 1);

        parent.gives("[[], '%s', '%s', [[{name: 'go', value: 1}], [2]]]".formatted(slow.id(), quick.id()));
        assertThat(stage.service.list("/v1/jobs?queue=" + stage.queue + "&key=" + key))
                .extracting(job -> job.path("parent").asText())
                .containsExactly(parent.id(), parent.id());
    }

    static void mayBeOfABuiltInType(Stage stage) {
        try (var target = new Target()) {
            ObjectNode call = Json.httpJob(target.url("/welcome")).put("queue", stage.queue);
            Run parent = stage.run("[%s, {join: true}]".formatted(start("welcome", call)));

            assertFields(parent.succeeds().at("/result/1/0"), "{status: 200}");
            assertThat(target.calls()).hasSize(1);
        }
    }

    static void parentIsSuspendedUntilThereIsRoom(Stage stage) {
        ByHand full = stage.byHand(Map.of("capacity", 1, "whenFull", "reject"));
        stage.service.submit(full.job());
        Run parent = stage.run("[%s, {join: true}]".formatted(start("part", full.job())));
        assertFields(
                parent.suspendsOn("part").at("/waitingFor/0"), "{kind: 'start', queue: '%s'}".formatted(full.queue()));

        full.next().succeed("another's");
        Stretch child = full.next();
        child.succeed("ours");

        parent.gives("['%s', ['ours']]".formatted(child.id()));
    }

    static void joinWaitsForAllAndThenFails(Stage stage) {
        ByHand parts = stage.byHand(Map.of());
        Run parent = stage.run("[%s, %s, {try: [{join: true}], catch: []}]"
                .formatted(start("part", parts.job()), start("part", parts.job())));
        parent.suspendsOn(JOIN);
        Stretch broken = parts.next();

        broken.failForGood("no café");
        assertThat(parent.state()).isEqualTo("suspended");
        parts.next().succeed(1);

        JsonNode thrown = parent.succeeds().at("/result/2");
        assertThat(thrown.path("step").asText()).matches(JOIN);
        assertThat(thrown.path("error").asText()).contains(broken.id(), "no café");
    }

    static Consumer<Stage> endWakesTheParent(String method, String action, String cause) {
        return stage -> {
            Run parent = stage.run("[%s, {join: true}]".formatted(start("part", stage.job("[{wait: 'never'}]"))));
            Run child = child(stage, parent, "part");
            child.suspendsOn("never");
            parent.suspendsOn(JOIN);

            assertThat(stage.service
                            .send(method, "/v1/jobs/" + child.id() + action, null)
                            .status())
                    .isIn(200, 204);

            assertThat(parent.fails()).contains(child.id(), cause);
        };
    }

    static void retentionLeavesAnOutcomeToBeJoined(Stage stage) {
        ByHand brief = stage.byHand(Map.of("retention", Map.of("succeeded", "0s")));
        Run parent = stage.run("[%s, {wait: 'go'}, {join: true}]".formatted(start("part", brief.job())));
        brief.next().succeed(7);
        String stranger = stage.service.submit(brief.job());
        brief.next().succeed(0);
        eventually().until(() -> stage.service.get("/v1/jobs/" + stranger).status() == 404);

        parent.signal("go", 1);

        assertThat(parent.succeeds().at("/result/2")).isEqualTo(loose("[7]"));
    }

    static void childBehindItsParentIsRefused(Stage stage) {
        ObjectNode sameKey = stage.job("[]").put("queue", stage.ordered).put("key", newName());
        ObjectNode sameName = stage.job("[]").put("unique", newName());

        assertThat(startingItsLike(stage, sameKey).fails()).contains("the step \"twin\" failed", "order");
        assertThat(startingItsLike(stage, sameName).fails()).contains("the step \"twin\" failed", "unique");
    }

    /** The answer to a join leaves out a large value, and a replay loads it with the others. */
    static void largeJoinArrivesWhole(Stage stage) {
        ByHand parts = stage.byHand(Map.of());
        String starts = start("part", parts.job()) + ", " + start("part", parts.job());
        List<String> results = List.of("é".repeat(20_000), "y".repeat(30_000));

        for (String rest :
                List.of("{wait: 'go'}, {join: true}", "{wait: 'go'}, {join: true}, {sleep: 'nap', ms: 50}")) {
            Run parent = stage.run("[%s, %s]".formatted(starts, rest));
            results.forEach(result -> parts.next().succeed(result));
            parent.signal("go", 1);

            assertThat(Json.strings(parent.succeeds().at("/result/3"))).isEqualTo(results);
        }
    }

    private static Run startingItsLike(Stage stage, ObjectNode job) {
        return stage.run(job.deepCopy().<ObjectNode>set("input", loose("[%s]".formatted(start("twin", job)))));
    }
}
