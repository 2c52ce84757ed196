package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Sql;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rows of queues, keys and schedules are damaged between two starts. Each kind of damage has a queue of its own. */
class DamagedSettingsIT {
    private static final String LINE = "'[{\"type\":\"%s\",\"priority\":%d,\"queued\":2,\"turn\":1,\"ready\":true}]'";

    private static final List<String> WORKED_OUT = List.of(
            "lines = '[{'",
            "lines = 'null'",
            "lines = '[null]'",
            "lines = '{}'",
            "lines = NULL",
            "lines = " + LINE.formatted("none", 0),
            "lines = " + LINE.formatted("http", 7),
            "queued = 1");

    private static final List<String> OF_KEYS = List.of(
            "control = '[{'",
            "control = 'null'",
            "control = '{\"paused\":false,\"failures\":0,\"lastStartNanos\":0}'",
            "control = '{\"limits\":{\"rate\":0},\"paused\":false,\"failures\":0,\"lastStartNanos\":0}'");

    private static final List<String> OF_QUEUES = List.of(
            "options = '[{'",
            "options = 'null'",
            "options = '{}'",
            "options = '{\"order\":\"key\",\"outbound\":{\"deny\":[\"nowhere\"]}}'",
            "options = '{\"order\":\"key\",\"profile\":{\"ordered\":true}}'",
            "when_full = 'never'",
            "capacity = NULL");

    private static final List<String> OF_SCHEDULES = List.of(
            "UPDATE schedules SET cron = 'never'",
            "UPDATE scheduled_work SET work = '[{'",
            "DELETE FROM scheduled_work");

    @AutoClose
    private final Target target = new Target();

    @AutoClose
    private Service service;

    private final List<String> statements = new ArrayList<>();

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void whatCannotBeWorkedOutAgainStopsAloneUntilAPut(Store store) {
        String database = store == Store.POSTGRES ? Postgres.newDatabase() : null;
        service = (database == null ? Service.on(store) : Service.on(store).with("sluice.postgres.url", database))
                .start();
        List<String> workedOut = queuesWith("UPDATE keys SET %s WHERE queue = '%s'", WORKED_OUT);
        List<String> ofKeys = queuesWith("UPDATE keys SET %s WHERE queue = '%s'", OF_KEYS);
        List<String> ofQueues = queuesWith("UPDATE queues SET %s WHERE name = '%s'", OF_QUEUES);
        List<String> schedules = OF_SCHEDULES.stream().map(this::scheduleWith).toList();
        String whole = scheduleWith("SELECT 1 FROM schedules");
        service.stop();
        try (Sql sql = new Sql(
                database != null ? database : "jdbc:sqlite:" + service.folder().resolve("data/sluice.db"))) {
            statements.forEach(sql::run);
            sql.run("UPDATE queues SET paused = false");
            sql.run("UPDATE schedules SET next_run_at = 0");
        }

        service.restart();

        workedOut.forEach(queue -> service.awaitCount(queue, "succeeded", 2));
        target.awaitCalls("/" + whole, 1);
        ofKeys.forEach(queue -> service.run(job(queue, "other")));
        ofQueues.forEach(queue -> service.submit(job(queue, "k")));
        service.letPass(Duration.ofMillis(200));
        ofKeys.forEach(queue -> assertStoppedUntilAPut(queue, "/keys/k", 2));
        ofQueues.forEach(queue -> assertStoppedUntilAPut(queue, "", 3));
        for (String name : schedules) {
            eventually()
                    .until(() -> service.get("/v1/schedules/" + name)
                            .expect(200)
                            .json()
                            .at("/last/error")
                            .isTextual());
            service.get("/schedules").expect(200);
            service.put("/v1/schedules/" + name, schedule(name)).expect(200);
        }
        service.get("/q/health").expect(200);
    }

    private void assertStoppedUntilAPut(String queue, String key, int waiting) {
        String path = "/v1/queues/" + queue + key;
        service.post(path + "/resume").expect(200);
        assertThat(service.get(path).json().path("damage").asText()).contains(queue, "damaged");
        assertThat(service.count(queue, "queued")).isEqualTo(waiting);
        assertThat(service.log()).contains("queue " + queue + " starts no jobs");

        assertThat(service.put(path, Map.of()).expect(200).json().has("damage")).isFalse();

        service.awaitCount(queue, "succeeded", 3);
    }

    private List<String> queuesWith(String statement, List<String> damages) {
        List<String> queues = new ArrayList<>();
        for (String damage : damages) {
            String queue = service.newQueue(Map.of("paused", true));
            service.submit(job(queue, "k"));
            service.submit(job(queue, "k"));
            statements.add(statement.formatted(damage, queue));
            queues.add(queue);
        }
        return queues;
    }

    private String scheduleWith(String statement) {
        String name = "s" + statements.size();
        service.put("/v1/schedules/" + name, schedule(name)).expect(200);
        statements.add(statement + " WHERE name = '" + name + "'");
        return name;
    }

    private Map<String, ?> schedule(String name) {
        return Map.of("cron", "0 0 29 2 *", "job", httpJob(target.url("/" + name)));
    }

    private ObjectNode job(String queue, String key) {
        return httpJob(target.url("/hook")).put("queue", queue).put("key", key);
    }
}
