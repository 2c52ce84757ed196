package dev.sluice.blackbox;

import static dev.sluice.blackbox.LogsIT.logging;
import static dev.sluice.blackbox.harness.Claimer.beat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.loose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Follower;
import dev.sluice.blackbox.harness.Follower.Event;
import dev.sluice.blackbox.harness.Stretch;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A job's events. It runs at one replica, and is followed at the other. */
class EventsIT extends WithSteps {
    @Test
    void everyKindComesLiveUntilTheJobIsFinal() {
        String id = service.submit(work());
        try (var follower = new Follower(service, id, "")) {
            assertThat(follower.next().brief()).isEqualTo("state queued");
            Stretch run = next(id);
            assertThat(follower.next().data()).isEqualTo(loose("{state: 'running', attempt: 1, error: null}"));
            other.heartbeat(logging(beat(run.claimed()), 1, "a\n\nevent: state"));
            assertThat(follower.next().brief()).isEqualTo("log a\n\nevent: state");
            other.heartbeat(beat(run.claimed()).set("progress", loose("{done: 1, total: 2}")));
            assertThat(follower.next().data()).isEqualTo(loose("{done: 1, total: 2}"));
            run.await("go");
            assertThat(follower.next().brief()).isEqualTo("step go waiting");
            run.step("charge", 7);
            assertFields(follower.next().data(), "{name: 'charge', state: 'succeeded', value: 7}");
            service.signal(id, "go", 1);
            run.await("go");
            assertThat(follower.next().brief()).isEqualTo("step go succeeded");
            other.settle(logging(failed(run.claimed(), "no café").put("permanent", true), 2, "last"));

            List<Event> rest = follower.rest();
            assertThat(rest).extracting(Event::brief).containsExactly("log last", "state failed");
            assertFields(rest.get(1).data(), "{error: 'no café'}");
        }
    }

    @Test
    void streamResumesAfterAnyEventAtAnyReplica() {
        Stretch run = begin();
        run.steps("part", 3);
        other.settle(logging(succeeded(run.claimed()).set("progress", loose("{done: 3, total: 3}")), 1, "a", "b"));

        List<Event> all = follow(service, run.id(), "");

        assertThat(all)
                .extracting(Event::brief)
                .containsExactly(
                        "log a",
                        "log b",
                        "step part succeeded",
                        "step part#2 succeeded",
                        "step part#3 succeeded",
                        "progress 3",
                        "state succeeded");
        for (int seen = 1; seen < all.size(); seen++) {
            assertThat(follow(replica, run.id(), all.get(seen - 1).id())).isEqualTo(all.subList(seen, all.size()));
        }
        replica.withHeader("Last-Event-ID", all.get(all.size() - 1).id())
                .get(path(run.id()))
                .expect(204);
    }

    @Test
    void everyStepOfALongFunctionComesOnceAndOnOneLine() {
        Stretch run = begin();
        run.steps("part", 2500);
        run.step("large", "x".repeat(5000));
        String pretty = "{\"items\": ["
                + run.tried("pretty", 1).put("value", 0).toString().replace("\"value\":0", "\"value\": [\r\n1,\n\n2]")
                + "]}";
        replica.post("/v1/claims/steps", pretty).expect(200);
        run.succeed(1);

        List<Event> all = follow(service, run.id(), "");

        assertThat(all).extracting(Event::brief).hasSize(2503).doesNotHaveDuplicates();
        assertThat(all.get(2500).data().fieldNames())
                .toIterable()
                .contains("name", "endedAt")
                .doesNotContain("value");
        assertFields(all.get(2501).data(), "{value: [1, 2]}");
    }

    @Test
    void streamOfAJobThatIsDeletedEnds() {
        String id = service.submit(work());
        try (var follower = new Follower(service, id, "")) {
            follower.next();
            replica.delete("/v1/jobs/" + id).expect(204);

            assertThat(follower.rest()).isEmpty();
        }
        service.withHeader("Accept", "text/event-stream").get(path(id)).problem(404);
    }

    @Test
    void headLeavesItsConnectionFree() {
        String id = service.submit(work());

        service.send("HEAD", path(id), null).expect(200);

        assertThat(service.state(id)).isEqualTo("queued");
    }

    @Test
    void foreignEventIdIsRefused() {
        String id = service.submit(work());

        assertThat(service.withHeader("Last-Event-ID", "7").get(path(id)).problem(400))
                .contains("Last-Event-ID");
    }

    private static String path(String id) {
        return "/v1/jobs/" + id + "/events";
    }

    private static List<Event> follow(Client at, String id, String lastEventId) {
        try (var follower = new Follower(at, id, lastEventId)) {
            return follower.rest();
        }
    }
}
