package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatsIT extends WithWorkers {
    @Test
    void figuresOfAllReplicasAreExactAndOutliveTheirJobs() {
        submitAll(Collections.nCopies(5, retrying(2, work())));
        workOff(3);
        other.settle(failed(other.next(), "for good").put("permanent", true));
        worker.settle(failed(worker.next(), "for now"));
        workOff(1);
        String expected = "{accepted: 5, succeeded: 4, failed: 1, retried: 1}";

        assertFields(total(service, "type=" + type), expected);
        assertFields(
                service.post("/v1/jobs/delete", Map.of("filter", Map.of("queue", queue)))
                        .json(),
                "{changed: 5}");
        for (String from : List.of("1h", "24h", "30d", "2001-01-01T00:00:00Z")) {
            assertFields(total(replica, "queue=" + queue + "&from=" + from), expected);
        }
    }

    @Test
    void itemHasItsTimeAndPercentiles() {
        String id = service.submit(work());
        service.letPass(Duration.ofMillis(100));
        workOff(1);
        JsonNode job = service.job(id);
        long waited = Duration.between(Json.time(job, "/createdAt"), Json.time(job, "/attempts/0/startedAt"))
                .toMillis();

        JsonNode stats =
                replica.get("/v1/stats?from=1h&type=" + type).expect(200).json();

        assertFields(stats, "{interval: '1m'}");
        assertThat(Json.time(stats, "/items/0/at"))
                .isEqualTo(Json.time(job, "/createdAt").truncatedTo(ChronoUnit.MINUTES));
        assertFields(stats.at("/items/0"), "{accepted: 1}");
        assertThat(stats.at("/total/waitMs/median").asDouble()).isBetween(waited * 0.96, waited * 1.04);
        assertThat(stats.at("/total/runMs/p95").isNumber()).isTrue();
    }

    @Test
    void filtersNarrowThem() {
        service.submit(work());

        assertFields(total(service, "type=" + type + "&queue=default"), "{accepted: 0, waitMs: null}");
        assertFields(total(service, "type=http&queue=" + queue), "{accepted: 0}");
        assertFields(total(service, "type=" + type + "&from=3h&to=2h"), "{accepted: 0}");
        assertThat(service.get("/v1/stats?from=yesterday").problem(400)).contains("from", "RFC 3339", "24h");
        assertThat(service.get("/v1/stats?from=1h&to=2h").problem(400)).contains("from must not be after to");
    }

    @Test
    void theyOutliveACrashAndKeepToATokensQueues() {
        try (Service own = Service.on(store)
                .with("sluice.token", "admin-secret")
                .env("SLUICE_TOKENS_MAIL_SECRET", "mail-secret")
                .env("SLUICE_TOKENS_MAIL_SCOPES", "read")
                .env("SLUICE_TOKENS_MAIL_QUEUES", "mail")
                .start()) {
            own.put("/v1/queues/mail", "{}");
            own.run(httpJob(target.url("/")).put("queue", "mail"));
            String hidden = own.run(httpJob(target.url("/"))).path("id").asText();
            if (store != Store.MEMORY) {
                own.kill();
                own.restart();
            }
            Client limited = own.withHeader("Authorization", "Bearer mail-secret");

            assertFields(total(own, ""), "{accepted: 2, succeeded: 2}");
            assertFields(total(limited, ""), "{accepted: 1, succeeded: 1}");
            for (String path :
                    List.of("stats?queue=default", "jobs/" + hidden + "/logs", "jobs/" + hidden + "/events")) {
                limited.get("/v1/" + path).problem(403);
            }
        }
    }

    private static JsonNode total(Client at, String query) {
        JsonNode stats = at.get("/v1/stats?" + query).expect(200).json();
        for (String count : List.of("accepted", "succeeded", "failed", "retried")) {
            assertThat(stats.path("items")
                            .valueStream()
                            .mapToLong(item -> item.required(count).asLong())
                            .sum())
                    .isEqualTo(stats.path("total").required(count).asLong());
        }
        return stats.path("total");
    }
}
