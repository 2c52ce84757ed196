package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** SQLite's folder and the disk under it. */
class DataFolderIT {

    @AutoClose
    private static Service service;

    @AutoClose
    private final Target target = new Target();

    @BeforeAll
    static void start() {
        // With this signal ignored, a write past the file size limit fails as it would on a full disk.
        service = Service.on(Store.SQLITE)
                .through("sh", "-c", "trap '' XFSZ; exec \"$@\"", "sh")
                .start();
    }

    @Test
    void folderIsPrivateToItsOwner() throws IOException {
        assertThat(Files.getPosixFilePermissions(data())).isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void secondProcessRefusesToStartAndDisturbsNothing() {
        Gate gate = target.hold("/running");
        String id = service.submit(httpJob(target.url("/running")).put("timeout", "1h"));
        target.awaitCalls("/running", 1);

        Setup.Exit second =
                Service.on(Store.SQLITE).with("sluice.data-dir", data()).runToExit();

        assertThat(second.code()).isNotZero();
        assertThat(second.log())
                .contains(data().toString())
                .containsIgnoringCase("another")
                .doesNotContain("\tat ");
        gate.open();
        assertThat(service.awaitState(id, "succeeded").path("attempts")).hasSize(1);
    }

    @Test
    void fullDiskRefusesNewJobsAndLosesNone() {
        String queue = service.newQueue(Map.of("paused", true));
        ObjectNode job = httpJob(target.url("/hook")).put("queue", queue);
        job.withObject("input").put("body", "x".repeat(100_000));
        var accepted = new ArrayList<String>();

        limitFileSize("2000000");
        Reply reply = service.post("/v1/jobs", job);
        while (reply.status() == 202 && accepted.size() < 1000) {
            accepted.add(reply.id());
            reply = service.post("/v1/jobs", job);
        }

        reply.problem(503);
        assertThat(accepted).isNotEmpty();
        service.get("/q/health/live").expect(200);

        limitFileSize("unlimited");

        eventually()
                .untilAsserted(
                        () -> service.post("/v1/queues/" + queue + "/resume").expect(200));
        accepted.add(service.submit(job));
        service.awaitCount(queue, "succeeded", accepted.size());
        assertThat(target.calls()).extracting(Call::jobId).containsExactlyInAnyOrderElementsOf(accepted);
        service.awaitReady();
    }

    private static Path data() {
        return service.folder().resolve("data");
    }

    private static void limitFileSize(String bytes) {
        Host.run(List.of("prlimit", "--pid=" + service.pid(), "--fsize=" + bytes + ":"));
    }
}
