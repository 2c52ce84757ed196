package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Sqs;
import dev.sluice.testkit.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.sqs.SqsClient;

class ConfigFileIT {
    private static final String FILE = """
            schedules:
              leap:
                cron: 0 0 29 2 *
                job:
                  type: report
                  queue: mail
                  input: {csv: "n\\n1\\n"}
            queues:
              mail:
                capacity: 77
                whenFull: reject
              plain:
            types:
              resize: {timeout: 2m}
            """;

    @TempDir
    private Path folder;

    @Test
    void fileIsAppliedAtEachStartAndLeavesTheRestAlone() throws IOException {
        try (Service service = with(Store.SQLITE, FILE).start()) {
            assertThat(service.get("/v1/types/resize").json().path("timeout").asText())
                    .isEqualTo("2m");
            service.get("/v1/queues/plain").expect(200);
            service.awaitState(
                    service.post("/v1/schedules/leap/run").expect(202).id(), "succeeded");
            service.put("/v1/queues/mail", Map.of("capacity", 5, "paused", true))
                    .expect(200);
            String byHand = service.newQueue(Map.of());

            service.restart();

            JsonNode mail = service.get("/v1/queues/mail").expect(200).json();
            assertThat(mail.path("capacity").asInt()).isEqualTo(77);
            assertThat(mail.path("paused").asBoolean()).isTrue();
            service.get("/v1/queues/" + byHand).expect(200);
        }
    }

    @Test
    void firingThatFallsDueDuringARestartStillRuns() throws IOException {
        try (Service service = with(Store.SQLITE, FILE).start()) {
            OffsetDateTime due =
                    OffsetDateTime.now(ZoneOffset.UTC).plusSeconds(3).withNano(0);
            String cron = "%d %d %d * * *".formatted(due.getSecond(), due.getMinute(), due.getHour());
            JsonNode schedule = service.get("/v1/schedules/leap").json();
            service.put("/v1/schedules/leap", ((ObjectNode) schedule).put("cron", cron))
                    .expect(200);
            service.kill();
            Files.writeString(folder.resolve("sluice.yaml"), FILE.replace("0 0 29 2 *", cron));
            eventually().until(() -> Instant.now().isAfter(due.toInstant()));

            service.restart();

            service.awaitCount("mail", "succeeded", 1);
        }
    }

    @Test
    void fileMayNameAQueueThatOnlySqsCouldMake() throws IOException {
        Path file = Files.writeString(folder.resolve("sluice.yaml"), "queues:");
        try (Service service = Sqs.on(Store.SQLITE).with("sluice.config", file).start();
                SqsClient sqs = Sqs.client(service)) {
            sqs.createQueue(queue -> queue.queueName("_mail"));
            Files.writeString(file, "queues: {_mail: {capacity: 77}}");

            service.restart();

            JsonNode mail = service.get("/v1/queues/_mail").expect(200).json();
            assertThat(mail.path("capacity").asInt()).isEqualTo(77);
        }
    }

    @Test
    void unknownFieldStopsTheStartWithItsLine() throws IOException {
        assertStops(FILE.replace("whenFull", "onFull"), "line 11: queues.mail: unknown field onFull");
    }

    @Test
    void mistakeThatOnlyTheStoreShowsStopsTheStartWithItsLine() throws IOException {
        assertStops(FILE.replace("queue: mail", "queue: post"), "line 6: schedules.leap: ");
    }

    private void assertStops(String yaml, String mistake) throws IOException {
        Setup.Exit exit = with(Store.MEMORY, yaml).runToExit();

        assertThat(exit.code()).isEqualTo(1);
        assertThat(exit.log())
                .contains("Sluice cannot start: " + folder.resolve("sluice.yaml") + ", " + mistake)
                .doesNotContain("\tat ");
    }

    private Setup with(Store store, String yaml) throws IOException {
        return Service.on(store).with("sluice.config", Files.writeString(folder.resolve("sluice.yaml"), yaml));
    }
}
