package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sluice as a program: what it says, where it writes, and how it refuses to start. */
class ProgramIT {

    @TempDir
    Path folder;

    @Test
    void helpAnswersWithoutStarting() {
        Setup.Exit exit =
                program().with("sluice.store", "wrong").arguments("--help").runToExit();

        assertThat(exit.code()).isZero();
        assertThat(exit.log()).contains("Usage:", "sluice.token").doesNotContain("cannot start");
    }

    @Test
    void versionIsThatOfTheBuild() throws Exception {
        var pom = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new File("pom.xml"));
        String version = XPathFactory.newInstance().newXPath().evaluate("/project/version", pom);

        assertThat(program().arguments("--version").runToExit())
                .isEqualTo(new Setup.Exit(0, "Sluice " + version + "\n"));
    }

    @Test
    void anUnknownArgumentIsRefused() {
        assertThat(refusal(program().arguments("--token=hunter2")))
                .contains("unknown argument --token", "--help")
                .doesNotContain("hunter2");
    }

    @Test
    void aWrongValueIsRefused() {
        assertThat(refusal(program().with("sluice.lease", "soon")))
                .contains("sluice.lease must be a duration", "\"soon\"");
    }

    @Test
    void aValueOutOfRangeIsRefused() {
        assertThat(refusal(program().env("SLUICE_LANES_COMPUTE", "0"))).contains("sluice.lanes.compute must be from 1");
    }

    @Test
    void aMisspeltVariableIsRefused() {
        assertThat(refusal(program().env("SLUICE_DATADIR", "elsewhere")))
                .contains("SLUICE_DATADIR is not a setting; did you mean SLUICE_DATA_DIR?");
    }

    @Test
    void aMisspeltLineOfTheSettingsFileIsRefused() throws IOException {
        Path config = Files.createDirectory(folder.resolve("config"));
        Files.writeString(config.resolve("application.properties"), "sluice.tokn=hunter2\n");

        assertThat(refusal(program().through("sh", "-c", "cd \"$0\" && exec \"$@\"", folder.toString())))
                .contains("sluice.tokn is not a setting; did you mean sluice.token?")
                .doesNotContain("hunter2");
    }

    @Test
    void anOpenHostWithoutATokenIsRefused() {
        assertThat(refusal(program().with("quarkus.http.host", "0.0.0.0")))
                .contains("sluice.token", "sluice.insecure=true");
    }

    @Test
    void aTakenPortIsRefused() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(refusal(program().with("quarkus.http.port", taken.getLocalPort())))
                    .contains("port " + taken.getLocalPort(), "quarkus.http.port");
        }
    }

    @Test
    void anUnreachableDataFolderIsRefused() throws IOException {
        Path underAFile = Files.createFile(folder.resolve("file")).resolve("data");

        assertThat(refusal(program().with("sluice.data-dir", underAFile)))
                .contains("sluice.data-dir", underAFile.toString());
    }

    @Test
    void itGreetsInThreeLinesAndWritesOnlyInItsDataFolder() {
        try (var target = new Target();
                Service service = program().with("java.io.tmpdir", folder).start()) {
            assertThat(greeting(service))
                    .satisfiesExactly(
                            line -> assertThat(line).endsWith("is listening on " + service.url("")),
                            line -> assertThat(line).contains("Store: sqlite").endsWith("/data"),
                            line -> assertThat(line).endsWith("Dashboard: " + service.url("/")));

            service.awaitState(service.submit(httpJob(target.on("/hook", call -> call.reply(200)))), "succeeded");
            service.get("/q/openapi").expect(200);
            for (String path : List.of("/v1/jobs", "/jobs", "/queues/default/limits")) {
                service.withHeader("Content-Type", "multipart/form-data; boundary=edge")
                        .post(path, """
                            --edge\r
                            Content-Disposition: form-data; name="job"; filename="job.json"\r
                            \r
                            {}\r
                            --edge--\r
                            """)
                        .expect(415);
            }

            assertThat(folder).isEmptyDirectory();
            assertThat(service.folder().toFile().list()).containsExactly("data");
        }
    }

    @Test
    void logsAreJsonWhenAskedAndTheMemoryStoreSaysWhatItLoses() {
        try (Service service = Service.on(Store.MEMORY)
                .env("QUARKUS_LOG_CONSOLE_JSON_ENABLED", "true")
                .start()) {
            assertThat(greeting(service))
                    .map(line -> Json.parse(line).path("message").asText())
                    .contains("Store: memory, which loses its jobs at exit");
        }
    }

    @Test
    void theVariablesThatKubernetesInjectsDoNoHarm() {
        Setup setup = program();
        for (String service : List.of("SLUICE", "SLUICE_POSTGRES")) {
            setup.env(service + "_SERVICE_HOST", "127.0.0.1")
                    .env(service + "_SERVICE_PORT", "8080")
                    .env(service + "_SERVICE_PORT_HTTP", "8080")
                    .env(service + "_PORT", "tcp://127.0.0.1:8080")
                    .env(service + "_PORT_8080_TCP", "tcp://127.0.0.1:8080")
                    .env(service + "_PORT_8080_TCP_PROTO", "tcp")
                    .env(service + "_PORT_8080_TCP_PORT", "8080")
                    .env(service + "_PORT_8080_TCP_ADDR", "127.0.0.1");
        }
        try (Service service = setup.start()) {
            assertThat(greeting(service)).hasSize(3);
        }
    }

    private static Setup program() {
        return Service.on(Store.SQLITE);
    }

    private static List<String> greeting(Service service) {
        eventually()
                .until(() ->
                        service.log().contains("Dashboard: ") && service.log().endsWith("\n"));
        return service.log().lines().toList();
    }

    /** The one line of a start that fails. */
    private static String refusal(Setup setup) {
        Setup.Exit exit = setup.runToExit();
        assertThat(exit.code()).isNotZero();
        assertThat(exit.log())
                .hasLineCount(1)
                .startsWith("Sluice cannot start: ")
                .doesNotContain("Exception");
        return exit.log();
    }
}
