package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.time;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Target;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClientProducersIT extends InEveryLanguage {

    @Test
    void everyFieldOfAJobCanBeSaid() {
        String[] ids = produce(service.url("/"), "fields").split(" ", 2);

        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(2);
        assertHas(service.job(ids[0]), """
                {"input": "second", "state": "scheduled", "key": "acme", "unique": "only", "priority": 7,
                 "labels": {"order_id": "4711"}}""");
        assertThat(service.job(ids[0]).hasNonNull("expiresAt")).isTrue();
        JsonNode dated = service.job(ids[1]);
        assertHas(dated, """
                {"state": "cancelled", "timeout": "90s",
                 "retry": {"attempts": 4, "backoff": "1500ms", "maxBackoff": "1m"}}""");
        assertThat(time(dated, "/runAt")).isEqualTo("2035-01-01T00:00:00Z");
        assertThat(time(dated, "/expiresAt")).isEqualTo("2035-01-02T00:00:00Z");
    }

    @Test
    void workflowFansOutAndReadsMoreThanAPageOfResults() {
        worker("mapper");

        String sumAndCancelled = produce(service.url(""), "workflow");

        assertThat(sumAndCancelled).isEqualTo(IntStream.range(0, 150).sum() + " 1");
    }

    @Test
    void refusalIsThrownWithItsDetail() {
        assertThat(produce(service.url(""), "refused")).startsWith("400 ").contains("priority");
    }

    @Test
    void submitIsResentUntilItIsAnsweredAndStoresOneJob() {
        try (var proxy = new Target()) {
            proxy.on("/sluice/v1/jobs", call -> {
                switch (call.number()) {
                    case 1 -> call.reply(429);
                    case 2 -> call.reply(503);
                    default -> forward(call, call.number() == 3);
                }
            });

            String id = produce(proxy.url("/sluice"), "one");

            assertThat(proxy.calls()).hasSize(4);
            assertThat(ids(service.list("/v1/jobs?queue=" + queue))).containsExactly(id);
            assertThat(service.job(id).path("input").asText()).isEqualTo("café");
        }
    }

    private void forward(Call call, boolean loseTheAnswer) {
        var unused = service.withHeader("Idempotency-Key", call.header("Idempotency-Key"))
                .sendAsync("POST", "/v1/jobs", call.bytes())
                .thenAccept(reply -> {
                    if (loseTheAnswer) {
                        call.request().connection().close();
                    } else {
                        call.reply(reply.status(), reply.body());
                    }
                });
    }

    private String produce(String url, String task) {
        return start("producer", Map.of(), url, queue, task).result();
    }

    private static void assertHas(JsonNode job, String fields) {
        Json.parse(fields)
                .forEachEntry(
                        (name, value) -> assertThat(job.path(name)).as(name).isEqualTo(value));
    }
}
