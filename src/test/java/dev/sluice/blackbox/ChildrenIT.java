package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.assertFields;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Stretch;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The jobs that a durable function starts: their room, their ends, and how long they are kept. */
class ChildrenIT extends WithSteps {

    @Test
    void joinGivesTheResultsInTheOrderAsked() {
        Stretch parent = begin();
        String first = parent.child("part", work());
        String second = parent.child("part#2", work());
        assertFields(parent.join("all", second, first, second), WAITING);
        parent.suspend("all");

        next(first).succeed("one");
        assertThat(service.state(parent.id())).isEqualTo("suspended");
        next(second).succeed(null);

        Stretch resumed = next(parent.id());
        assertFields(resumed.join("all", second, first, second), "{value: [null, 'one', null]}");
        assertThat(Json.strings(service.steps(parent.id()).get(2).path("children")))
                .containsExactly(second, first, second);
        assertFields(service.job(first), "{parent: '%s'}".formatted(parent.id()));
        assertThat(service.job(parent.id()).has("parent")).isFalse();
        resumed.succeed(1);
    }

    @Test
    void childThatEndsAsItsParentSuspendsWakesIt() {
        Stretch parent = begin();
        for (int round = 0; round < 10; round++) {
            Stretch child = next(parent.child("part " + round, work())).through(worker);
            String join = "join " + round;
            assertFields(parent.join(join, child.id()), WAITING);

            var ended = CompletableFuture.runAsync(() -> child.succeed(1));
            parent.suspend(join);
            ended.join();

            parent = next(parent.id());
            assertFields(parent.join(join, child.id()), "{value: [1]}");
        }
        parent.succeed(1);
    }

    @Test
    void refusedChildIsAFailedEntry() {
        Stretch parent = begin();

        assertFailed(parent.start("a", work().put("type", "unheard-of")), "unheard-of");
        assertFailed(parent.start("b", work().put("queue", "unmade")), "unmade");
        assertFailed(parent.start("c", work().put("priority", 99)), "priority");

        assertFailed(parent.start("c", work()), "priority");
        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(1);
        parent.succeed(1);
    }

    @Test
    void joinOfAStrangerOrOfADeletedChildIsAFailedEntry() {
        Stretch stranger = begin();
        stranger.succeed("secret");
        Stretch parent = begin();
        String child = parent.child("part", work());
        next(child).succeed(1);
        service.delete("/v1/jobs/" + child).expect(204);

        assertFailed(parent.join("a", stranger.id()), stranger.id());
        assertFailed(parent.join("b", child), "deleted");
        assertFailed(parent.join("c", "none"), "none");
        assertFailed(parent.join("d", parent.id()), parent.id());
        parent.succeed(1);
    }

    @Test
    void holderOfAUniqueNameCanBeJoinedButIsNotCancelledWithTheParent() {
        ObjectNode job = work().put("unique", "index");
        String holder = suspended(job);
        Stretch cancelled = begin();
        Stretch parent = begin();
        assertThat(List.of(cancelled.child("part", job), parent.child("part", job)))
                .containsOnly(holder);
        assertFields(parent.join("all", holder), WAITING);
        parent.suspend("all");

        cancel(cancelled.id()).expect(200);

        assertFields(service.job(holder), "{state: 'suspended', parent: null}");
        wakeAndFinish(holder);
        Stretch resumed = next(parent.id());
        assertFields(resumed.join("all", holder), "{value: [1]}");
        resumed.succeed(1);
    }

    @Test
    void childNeedsRoomButNotItsParentsPlaceNorSuspendedCapacity() {
        Stretch parent = begin();
        suspended(work());
        configure(Map.of("capacity", 1, "suspendedCapacity", 1));

        String first = parent.child("part", work());
        assertFields(parent.start("part#2", work()), WAITING);
        parent.suspend("part#2");

        assertFields(service.job(parent.id()).at("/waitingFor/0"), "{kind: 'start', queue: '%s'}".formatted(queue));
        next(first).succeed(1);
        Stretch resumed = next(parent.id());
        resumed.child("part#2", work());
        resumed.succeed(1);
    }

    @Test
    void childNeedsRoomInItsKey() {
        configure(Map.of("keyCapacity", 1));
        String holder = service.submit(work().put("key", "acme").put("delay", "1h"));
        Stretch parent = begin();

        parent.child("free", work().put("key", "other").put("delay", "1h"));
        assertFields(parent.start("part", work().put("key", "acme")), WAITING);
        parent.suspend("part");

        assertFields(service.job(parent.id()).at("/waitingFor/0"), "{kind: 'start', key: 'acme'}");
        cancel(holder).expect(200);
        Stretch resumed = next(parent.id());
        resumed.child("part", work().put("key", "acme"));
        resumed.succeed(1);
    }

    @Test
    void cancelReachesARunningGrandchild() {
        Stretch parent = begin();
        Stretch child = next(parent.child("middle", work()));
        Stretch grandchild = next(child.child("leaf", work()));
        child.suspendUntil("go");

        cancel(parent.id()).expect(200);

        replica.awaitState(child.id(), "cancelled");
        replica.awaitState(grandchild.id(), "cancelled");
        assertThat(worker.heartbeat(Claimer.beat(grandchild.claimed()))).isEqualTo("cancelled");
    }

    @Test
    void deleteTakesTheStepsAndCancelsTheChildren() {
        Stretch parent = begin();
        String child = parent.child("part", work().put("delay", "1h"));
        parent.suspendUntil("go");

        replica.delete("/v1/jobs/" + parent.id()).expect(204);

        service.awaitState(child, "cancelled");
        service.get("/v1/jobs/" + parent.id() + "/steps").problem(404);
        service.post("/v1/signals", Map.of("job", parent.id(), "name", "go")).problem(404);
    }

    @Test
    void retentionKeepsAChildUntilItsParentHasSucceeded() {
        Stretch parent = begin();
        String child = finishedChildWithNoRetention(parent);

        // A retry by hand may still join it.
        parent.failForGood("boom");
        assertOutlastsRetention(child);
        retry(parent.id()).expect(200);
        Stretch resumed = next(parent.id());
        assertFields(resumed.join("all", child), "{value: [7]}");
        resumed.succeed(1);

        awaitGone(child);
    }

    @Test
    void retentionTakesAChildOnceItsParentIsDeleted() {
        Stretch parent = begin();
        String child = finishedChildWithNoRetention(parent);
        parent.suspendUntil("go");
        assertOutlastsRetention(child);

        service.delete("/v1/jobs/" + parent.id()).expect(204);

        awaitGone(child);
    }

    private String finishedChildWithNoRetention(Stretch parent) {
        String brief = service.newQueue(Map.of("retention", Map.of("succeeded", "0s")));
        String child = parent.child("part", work().put("queue", brief));
        next(child).succeed(7);
        return child;
    }

    /** It is still there when retention has taken a later job of its queue. */
    private void assertOutlastsRetention(String job) {
        Stretch later = begin(work().set("queue", service.job(job).get("queue")));
        later.succeed(0);
        awaitGone(later.id());
        assertThat(service.state(job)).isEqualTo("succeeded");
    }

    private static void assertFailed(JsonNode answer, String cause) {
        assertFields(answer, "{status: 'held', state: 'failed'}");
        assertThat(answer.path("error").asText()).contains(cause);
    }
}
