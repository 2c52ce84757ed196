package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ListsIT extends OnEveryStore {

    @Test
    void pagesRunNewestFirstAndAreNotShiftedByNewJobs() {
        pause();
        var newestFirst = new ArrayList<String>();
        for (int i = 0; i < 6; i++) {
            newestFirst.add(0, service.submit(job("/hook")));
        }
        String path = "/v1/jobs?limit=3&queue=" + queue;

        JsonNode first = service.get(path).expect(200).json();
        service.submit(job("/hook"));
        JsonNode second = replica.get(path + "&cursor=" + first.path("next").asText())
                .expect(200)
                .json();

        assertThat(first.path("items").findValuesAsText("id")).isEqualTo(newestFirst.subList(0, 3));
        assertThat(second.path("items").findValuesAsText("id")).isEqualTo(newestFirst.subList(3, 6));
        assertThat(second.required("next").isNull()).isTrue();
    }

    @Test
    void jobsMadeInTheSameInstantAreEachListedOnce() {
        pause();
        List<String> ids = submitAll(nCopies(50, job("/hook")));

        assertThat(ids(service.list("/v1/jobs?limit=7&queue=" + queue))).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void jobsThatChangeTheirStateAreEachListedOnce() {
        configure(Map.of("concurrency", 1, "paused", true));
        List<String> ids = submitAll(nCopies(100, job("/hook")));

        resume();

        eventually().until(() -> {
            assertThat(ids(replica.list("/v1/jobs?limit=200&queue=" + queue))).containsExactlyInAnyOrderElementsOf(ids);
            return target.calls().size() == ids.size();
        });
    }

    @Test
    void filtersCombine() {
        target.on("/gone", call -> call.reply(410));
        ObjectNode fetchJob = Json.job("fetch", Map.of("urls", List.of(target.url("/page"))));
        String succeeded = service.run(job("/hook").put("key", "a")).path("id").asText();
        String failed = service.run(job("/gone").put("key", "a")).path("id").asText();
        String fetched = service.run(fetchJob.put("queue", queue)).path("id").asText();
        pause();
        String scheduled = service.submit(job("/hook").put("key", "b").put("delay", "1h"));
        String queued = service.submit(job("/hook").put("key", "b"));

        assertThat(find("state=succeeded")).containsExactly(fetched, succeeded);
        assertThat(find("state=scheduled")).containsExactly(scheduled);
        assertThat(find("state=queued")).containsExactly(queued);
        assertThat(find("type=fetch")).containsExactly(fetched);
        assertThat(find("key=a")).containsExactly(failed, succeeded);
        assertThat(find("key=a&state=failed&type=http")).containsExactly(failed);
        assertThat(find("key=b&state=failed")).isEmpty();
    }

    @Test
    void summariesLeaveOutInputsAndResults() {
        String id = service.run(job("/hook")).path("id").asText();

        JsonNode summary = service.list("/v1/jobs?queue=" + queue).get(0);

        assertThat(summary.path("id").asText()).isEqualTo(id);
        assertThat(summary.fieldNames())
                .toIterable()
                .contains("type", "queue", "state", "createdAt", "finishedAt")
                .doesNotContain("input", "result");
    }

    @Test
    void queuesAreListedByPageToo() {
        String other = service.newQueue(Map.of());

        assertThat(service.get("/v1/queues?limit=2").json().path("items")).hasSize(2);
        assertThat(replica.list("/v1/queues?limit=2"))
                .extracting(item -> item.path("name").asText())
                .doesNotHaveDuplicates()
                .contains("default", queue, other);
    }

    private List<String> find(String filters) {
        return ids(replica.list("/v1/jobs?queue=" + queue + "&" + filters));
    }
}
