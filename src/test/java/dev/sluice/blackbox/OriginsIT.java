package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.ids;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Stretch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Finding jobs by their schedule, their parent, their unique name and their age. */
class OriginsIT extends WithSteps {
    @Test
    void scheduleFindsItsRuns() {
        service.submit(work());
        service.put("/v1/schedules/" + queue, Map.of("cron", "@yearly", "job", work()));
        List<String> runs = List.of(run(), run());

        assertThat(found("schedule=" + queue)).containsExactly(runs.get(1), runs.get(0));
        assertFields(service.job(runs.get(0)), "{schedule: '%s'}".formatted(queue));
        assertFields(
                service.post("/v1/jobs/cancel", Map.of("filter", Map.of("schedule", queue)))
                        .json(),
                "{matched: 2, changed: 2}");
    }

    @Test
    void scheduleFindsTheJobsOfItsBatchWhichSucceedsAsAWhole() {
        service.put("/v1/schedules/" + queue, Map.of("cron", "@yearly", "batch", Json.batch(List.of(work(), work()))));
        String batch = run();

        assertThat(found("schedule=" + queue)).hasSize(2).isEqualTo(found("batch=" + batch));
        workOff(1);
        assertFields(service.get("/v1/schedules/" + queue).json(), "{lastSuccessAt: null}");
        workOff(1);
        assertThat(service.get("/v1/schedules/" + queue).json().hasNonNull("lastSuccessAt"))
                .isTrue();
    }

    @Test
    void parentFindsWhatItStartedAndWhatItSpawned() {
        Stretch run = begin();
        String child = run.child("part", work());
        run.settle(succeeded(run.claimed()).putPOJO("spawn", List.of(work().put("key", "spawned"))));

        assertThat(found("parent=" + run.id()))
                .containsExactly(found("queue=" + queue + "&key=spawned").get(0), child);
        assertThat(found("parent=" + child)).isEmpty();
    }

    @Test
    void uniqueFindsEachJobThatHasHadTheName() {
        String name = "order:" + queue;
        String first = service.submit(work().put("unique", name));
        workOff(1);
        String second = service.submit(work().put("unique", name).putPOJO("labels", Map.of("a", "b")));
        service.submit(work().putPOJO("labels", Map.of("unique", name)));

        assertThat(found("unique=" + name)).containsExactly(second, first);
        assertThat(found("unique=" + name + "&state=succeeded")).containsExactly(first);
        assertThat(found("unique=" + name + "&label=a:b")).containsExactly(second);
        service.delete("/v1/jobs/" + first).expect(204);
        assertThat(found("unique=" + name)).containsExactly(second);
    }

    @Test
    void durationMeansThatLongAgo() {
        String id = service.submit(work());

        assertThat(found("queue=" + queue + "&from=24h")).containsExactly(id);
        assertThat(found("queue=" + queue + "&from=P2D&to=1h")).isEmpty();
        assertThat(service.get("/v1/jobs?from=-1h").problem(400)).contains("from", "24h");
    }

    private String run() {
        return service.post("/v1/schedules/" + queue + "/run").expect(202).id();
    }

    private List<String> found(String query) {
        return ids(replica.list("/v1/jobs?" + query));
    }
}
