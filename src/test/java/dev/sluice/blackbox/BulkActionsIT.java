package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Finding jobs, and retrying, cancelling and deleting those found. */
class BulkActionsIT extends OnEveryStore {

    @Test
    void jobsAreFoundByAllTheLabelsAskedFor() {
        String both = service.submit(labelled(later(), "order", "4711", "shop", "a:b, 50% é"));
        String one = service.submit(labelled(later(), "order", "4711"));
        service.submit(labelled(later(), "order", "47110"));

        assertThat(replica.job(both).at("/labels/shop").asText()).isEqualTo("a:b, 50% é");
        assertThat(found("label=order:4711")).containsExactly(one, both);
        assertThat(found("label=order:4711&label=" + encode("shop:a:b, 50% é", UTF_8)))
                .containsExactly(both);
        assertThat(found("label=order:4711&label=order:47110")).isEmpty();
        assertThat(service.get("/v1/jobs?label=order").problem(400)).contains("label", "order:4711");
    }

    @Test
    void jobsAreFoundByTheirTimeAndTheirError() {
        String gone = failed("/gone", 410, "t1");
        String forbidden = failed("/forbidden", 403, "t1");
        String between = service.job(forbidden).required("createdAt").asText();

        assertThat(found("from=" + between)).containsExactly(forbidden);
        assertThat(found("to=" + between)).containsExactly(gone);
        assertThat(found("error=410")).contains(gone);
        assertThat(found("error=%25")).isEmpty();
        assertThat(service.get("/v1/jobs?from=yesterday").problem(400)).startsWith("from");
        assertThat(service.get("/v1/jobs?error=%00").problem(400)).startsWith("error");
    }

    @Test
    void retryReplaysOneTenantAndNobodyElse() {
        String ours = failed("/hook", 410, "t7");
        String theirs = failed("/hook", 410, "t8");
        target.on("/hook", call -> call.reply(200));
        Map<String, Object> filter = filter("key", "t7", "state", "failed");

        assertTally(service.post("/v1/jobs/retry", Map.of("filter", filter, "dryRun", true)), 1, 0);
        assertThat(service.state(ours)).isEqualTo("failed");
        assertTally(replica.post("/v1/jobs/retry", Map.of("filter", filter)), 1, 1);

        service.awaitState(ours, "succeeded");
        assertThat(service.job(theirs).required("attempts")).hasSize(1);
    }

    @Test
    void retryStopsAtTheQueuesCapacity() {
        submitAll(Collections.nCopies(5, later()));
        assertTally(act("cancel", filter()), 5, 5);
        configure(Map.of("capacity", 2, "paused", true));

        assertTally(act("retry", filter("state", "cancelled")), 5, 2);

        assertThat(service.count(queue, "queued")).isEqualTo(2);
    }

    @Test
    void cancelAndDeleteGoThroughMoreThanOneSlice() {
        submitAll(Collections.nCopies(1_203, labelled(later(), "customer", "7")));
        String other = service.submit(labelled(later(), "customer", "8"));

        assertTally(act("cancel", filter("label", "customer:7")), 1_203, 1_203);
        assertTally(act("cancel", filter("label", "customer:7")), 1_203, 0);
        assertTally(act("delete", filter("label", List.of("customer:7"))), 1_203, 1_203);

        assertThat(found("limit=10")).containsExactly(other);
        assertThat(service.count(queue, "cancelled", "scheduled")).isEqualTo(1);
    }

    @Test
    void runningJobIsNotDeleted() {
        Gate gate = target.hold("/slow");
        String id = service.submit(job("/slow"));
        target.awaitCalls("/slow", 1);

        assertThat(replica.delete("/v1/jobs/" + id).problem(409)).contains("running");
        assertTally(act("delete", filter()), 1, 0);

        gate.open();
        service.awaitState(id, "succeeded");
        replica.delete("/v1/jobs/" + id).expect(204);
        service.get("/v1/jobs/" + id).problem(404);
        service.delete("/v1/jobs/" + id).problem(404);
    }

    @Test
    void filterThatSaysNothingOrIsMisspeltChangesNothing() {
        String id = service.submit(later());

        for (String body : List.of(
                "{}",
                "{\"filter\": {}}",
                "{\"filter\": {\"queue\": null, \"label\": []}}",
                "{\"filter\": {\"error\": \"\"}}",
                "{\"filter\": {\"queue\": \"" + queue + "\", \"key\": \"\"}}",
                "{\"filter\": {\"queue\": \"" + queue + "\", \"tenant\": \"7\"}}")) {
            assertThat(service.post("/v1/jobs/delete", body).problem(400)).contains("filter");
        }
        service.post("/v1/jobs/delete", Map.of("filter", filter(), "dry_run", true))
                .problem(400);
        service.post("/v1/jobs/delete?dryRun=true", Map.of("filter", filter())).problem(400);

        assertThat(service.state(id)).isEqualTo("scheduled");
    }

    @Test
    void queueHasItsOwnRetention() {
        String elsewhere = service.submit(job("/ok").put("queue", service.newQueue(Map.of())));
        service.awaitState(elsewhere, "succeeded");
        configure(Map.of("retention", Map.of("succeeded", "1s")));
        String failed = failed("/gone", 410, "t1");

        String succeeded = service.submit(job("/ok"));

        eventually().untilAsserted(() -> service.get("/v1/jobs/" + succeeded).problem(404));
        assertThat(service.state(failed)).isEqualTo("failed");
        assertThat(service.state(elsewhere)).isEqualTo("succeeded");
    }

    private ObjectNode later() {
        return job("/never").put("delay", "1h");
    }

    private static ObjectNode labelled(ObjectNode job, String... pairs) {
        ObjectNode labels = job.putObject("labels");
        for (int i = 0; i < pairs.length; i += 2) {
            labels.put(pairs[i], pairs[i + 1]);
        }
        return job;
    }

    private String failed(String path, int status, String key) {
        target.on(path, call -> call.reply(status));
        String id = service.submit(retrying(1, job(path).put("key", key)));
        service.awaitState(id, "failed");
        return id;
    }

    private List<String> found(String query) {
        return ids(replica.list("/v1/jobs?queue=" + queue + "&" + query));
    }

    private Map<String, Object> filter(Object... pairs) {
        Map<String, Object> filter = new HashMap<>(Map.of("queue", queue));
        for (int i = 0; i < pairs.length; i += 2) {
            filter.put((String) pairs[i], pairs[i + 1]);
        }
        return filter;
    }

    private Reply act(String action, Map<String, Object> filter) {
        return service.post("/v1/jobs/" + action, Map.of("filter", filter));
    }

    private static void assertTally(Reply reply, int matched, int changed) {
        JsonNode tally = reply.expect(200).json();
        assertThat(List.of(
                        tally.required("matched").asInt(),
                        tally.required("changed").asInt()))
                .as("matched and changed in %s", Json.text(tally))
                .containsExactly(matched, changed);
    }
}
