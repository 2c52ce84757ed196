package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Sql;
import dev.sluice.testkit.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What is in SQLite's files, and how large they get. */
class SqliteFilesIT {
    private static final long MIB = 1 << 20;

    @AutoClose
    private static Service service;

    @BeforeAll
    static void start() {
        service = Service.on(Store.SQLITE).start();
    }

    @Test
    void whatIsSweptLeavesTheDatabaseAndItsLog() {
        String kept = service.newQueue(Map.of());
        String swept = service.newQueue(Map.of("paused", true, "retention", Map.of("succeeded", "0s")));
        // One fits in its page, and one overflows. Too few go for SQLite to merge pages, which can leave a copy.
        for (int padding : List.of(1, 9000)) {
            service.run(report(kept, "keep-me", 100));
            service.submit(report(swept, "erase-me", padding));
        }
        service.run(report(kept, "keep-me", 100));
        assertThat(filesHold("erase-me")).isTrue();

        service.post("/v1/queues/" + swept + "/resume").expect(200);

        eventually().atMost(Duration.ofMinutes(1)).until(() -> !filesHold("erase-me"));
        assertThat(filesHold("keep-me")).isTrue();
    }

    @Test
    void commitsGoOnPastALongReaderAndTheLogShrinksAfterIt() {
        String queue = service.newQueue(Map.of("paused", true));
        try (Sql backup = new Sql("jdbc:sqlite:" + file("sluice.db"))) {
            backup.run("BEGIN");
            backup.count("jobs");
            while (file("sluice.db-wal").toFile().length() < 80 * MIB) {
                service.submit(report(queue, "large", 900_000));
            }
            for (int i = 0; i < 200; i++) {
                service.submit(report(queue, "small", 1));
            }
        }

        eventually().until(() -> file("sluice.db-wal").toFile().length() <= 32 * MIB);
        assertThat(service.log()).doesNotContain("ERROR");
    }

    /** The word is in its input and in its result. */
    private static ObjectNode report(String queue, String word, int padding) {
        String csv = "who,note\n" + word + "," + "x".repeat(padding);
        return Json.job("report", Map.of("csv", csv, "groupBy", List.of("who"), "metrics", List.of("count")))
                .put("queue", queue);
    }

    private static boolean filesHold(String word) {
        return Stream.of("sluice.db-wal", "sluice.db")
                .anyMatch(name -> Host.unchecked(() -> Files.readString(file(name), ISO_8859_1))
                        .contains(word));
    }

    private static Path file(String name) {
        return service.folder().resolve("data").resolve(name);
    }
}
