package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.strings;
import static dev.sluice.blackbox.harness.Json.time;
import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The routes of schedules. {@link FiringsIT} has what happens when one is due. */
class SchedulesIT extends OnEveryStore {
    private static final String LEAP_DAY = "30 2 29 2 *";

    @AfterEach
    void removeSchedule() {
        if (queue != null) {
            service.delete(path());
        }
    }

    @Test
    void scheduleIsSavedListedAndDeleted() {
        JsonNode saved = save(schedule().put("zone", "Asia/Tokyo"));

        assertThat(time(saved, "/nextRunAt")).isAfter(Instant.now());
        assertThat(time(saved, "/nextRunAt").atZone(ZoneId.of("Asia/Tokyo")).toString())
                .contains("-02-29T02:30");
        assertThat(saved.path("paused").asBoolean(true)).isFalse();
        assertThat(replica.get(path()).expect(200).json()).isEqualTo(saved);
        assertThat(replica.list("/v1/schedules"))
                .extracting(item -> item.path("name").asText())
                .contains(queue);

        service.delete(path()).expect(204);

        replica.get(path()).problem(404);
        replica.post(path() + "/run").problem(404);
    }

    @Test
    void readCanBePutBackAndAnOmittedPauseIsKept() {
        save(schedule().put("paused", true));
        ObjectNode read = (ObjectNode) service.get(path()).expect(200).json();
        assertThat(read.hasNonNull("nextRunAt")).isFalse();

        assertThat(save(read)).isEqualTo(read);
        assertThat(save(schedule()).path("paused").asBoolean()).isTrue();
        assertThat(time(save(read.put("paused", false)), "/nextRunAt")).isAfter(Instant.now());
    }

    @Test
    void credentialsAreMaskedOnAReadAndSentOnARun() {
        ObjectNode schedule = schedule();
        schedule.withObject("/job/input/headers").put("Authorization", "Bearer hunter2");
        save(schedule);

        Reply read = service.get(path()).expect(200);
        assertThat(read.body()).doesNotContain("hunter2");
        assertThat(service.put(path(), read.body()).problem(400)).contains("Authorization");

        service.post(path() + "/run").expect(202);
        assertThat(target.awaitCalls("/tick", 1).get(0).header("Authorization")).isEqualTo("Bearer hunter2");
    }

    @Test
    void runSubmitsTheJobNowAndLeavesTheNextFiring() {
        JsonNode saved = save(schedule());

        String id = replica.post(path() + "/run").expect(202).id();

        service.awaitState(id, "succeeded");
        JsonNode after = service.get(path()).json();
        assertThat(after.at("/last/job").asText()).isEqualTo(id);
        assertThat(after.get("nextRunAt")).isEqualTo(saved.get("nextRunAt"));
    }

    @Test
    void scheduleCanSubmitABatch() {
        save(Map.of("cron", LEAP_DAY, "paused", true, "batch", batch(List.of(job("/a"), job("/b")))));

        String id = service.post(path() + "/run").expect(202).id();

        service.awaitCount(queue, "succeeded", 2);
        assertThat(service.get(path()).json().at("/last/batch").asText()).isEqualTo(id);
    }

    @Test
    void mistakeIsRefusedWhenSavedAndLeavesNothing() {
        assertThat(refusal(schedule().put("cron", "0 0 31 2 *"))).contains("cron", "never comes");
        assertThat(refusal(schedule().without("cron"))).contains("cron");
        assertThat(refusal(schedule().put("zone", "Berlin"))).contains("zone");
        assertThat(refusal(schedule().without("job"))).contains("job", "batch");
        assertThat(refusal(schedule().set("batch", batch(List.of(job("/a")))))).contains("job", "batch");
        assertThat(refusal(schedule().set("job", Json.job("http", Map.of())))).contains("url");
        assertThat(refusal(schedule().set("job", job("/a").put("queue", "nowhere"))))
                .contains("nowhere");
        service.get(path()).problem(404);
    }

    @Test
    void previewFollowsTheClockChangesOfItsZone() {
        assertThat(times("30 2 * * *", "zone=Europe/Berlin&from=2027-03-27T12:00:00Z&count=2"))
                .containsExactly("2027-03-28T01:00:00Z", "2027-03-29T00:30:00Z");
        assertThat(times("30 2 * * *", "zone=Europe/Berlin&from=2027-10-30T23:00:00Z&count=2"))
                .containsExactly("2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z");
        assertThat(times("@daily", "zone=Asia/Kathmandu&from=2027-01-01T18:15:00Z&count=1"))
                .containsExactly("2027-01-02T18:15:00Z");
        assertThat(times("0 9 * * 7", "from=2027-01-01T00:00:00-05:00&count=1"))
                .containsExactly("2027-01-03T09:00:00Z");
    }

    @Test
    void previewRefusesMistakes() {
        assertThat(service.get("/v1/cron").problem(400)).contains("expression");
        assertThat(preview("0 0 31 2 *", "count=1").problem(400)).contains("never comes");
        assertThat(preview("@daily", "zone=Mars/Olympus").problem(400)).contains("zone");
        assertThat(preview("@daily", "from=tomorrow").problem(400)).contains("from");
        assertThat(preview("@daily", "count=1000000000").problem(400)).contains("count");
    }

    private String path() {
        return "/v1/schedules/" + queue;
    }

    private ObjectNode schedule() {
        return (ObjectNode) Json.parse(Json.text(Map.of("cron", LEAP_DAY, "job", job("/tick"))));
    }

    private JsonNode save(Object schedule) {
        Reply reply = service.put(path(), schedule);
        assertThat(reply.status()).as(reply.body()).isIn(200, 201);
        return reply.json();
    }

    private String refusal(JsonNode schedule) {
        return service.put(path(), schedule).problem(400);
    }

    private Reply preview(String expression, String query) {
        return service.get("/v1/cron?expression=" + encode(expression, UTF_8) + "&" + query);
    }

    private List<String> times(String expression, String query) {
        return strings(preview(expression, query).expect(200).json().required("times")).stream()
                .map(time -> Instant.parse(time).toString())
                .toList();
    }
}
