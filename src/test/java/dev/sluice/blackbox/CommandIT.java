package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.testkit.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command {@code sh} reads its script from {@code stdin}, which lets each test be its own program. */
class CommandIT {
    private static final String TOKEN = "a-token-that-no-command-may-see";

    /** A child, an orphan and a child that ignores SIGTERM; then a shell that notes its SIGTERM. */
    private static final String FAMILY = """
            cd '%s'
            trap 'touch asked; exit' TERM
            sleep 600 & echo $! >> starting
            (sleep 600 & echo $! >> starting)
            (trap '' TERM; sleep 600 & echo $! >> starting)
            echo $$ >> starting
            mv starting pids
            wait
            """;

    @AutoClose
    private static Service service;

    @TempDir
    private Path folder;

    @BeforeAll
    static void start() {
        service = withShell()
                .env("SLUICE_TOKEN", TOKEN)
                .env("DATABASE_PASSWORD", "hunter2")
                .env("SLUICE_COMMANDS_COPY", "cat")
                .env("SLUICE_COMMANDS_SAY_IT", "echo,$HOME; *,a\\,b")
                .with("sluice.commands.env", "env")
                .start();
    }

    @Test
    void programGetsStdinAndGivesItsOutputs() {
        JsonNode job = service.run(script("echo 'grüß 😀'; echo note >&2"));

        assertThat(job.path("state").asText()).isEqualTo("succeeded");
        assertThat(job.get("result")).isEqualTo(Json.parse("""
                {"exitCode": 0, "stdout": "grüß 😀\\n", "stderr": "note\\n", "truncated": false}"""));
    }

    @Test
    void inputLargerThanAPipeComesBackWhole() {
        String text = "0123456789".repeat(90_000);

        assertThat(stdout(job("command", Map.of("name", "copy", "stdin", text))))
                .isEqualTo(text);
    }

    @Test
    void argumentsPassThroughNoShellAndUnreadInputDoesNoHarm() {
        assertThat(stdout(job("command", Map.of("name", "say-it", "stdin", "x".repeat(500_000)))))
                .isEqualTo("$HOME; * a,b\n");
    }

    @Test
    void environmentHoldsNoneOfTheServicesSecrets() {
        JsonNode job = service.run(job("command", Map.of("name", "env")));

        assertThat(job.at("/result/stdout").asText())
                .contains("PATH=", "JOB_ID=" + job.path("id").asText(), "JOB_ATTEMPT=1")
                .doesNotContain(TOKEN, "hunter2", "SLUICE_");
    }

    @Test
    void floodOnBothOutputsIsCappedToFitAResult() {
        JsonNode job = service.run(script("head -c 9000000 /dev/zero >&2; yes | head -c 9000000"));

        assertThat(job.path("state").asText()).isEqualTo("succeeded");
        assertThat(job.at("/result/truncated").asBoolean()).isTrue();
        assertThat(job.at("/result/stdout").asText()).startsWith("y\ny\n").hasSize(256 * 1024);
    }

    @Test
    void outputIsKeptAfterATimeOutAndACancel() {
        Path started = folder.resolve("started");
        // The pipe holds less than the padding, so the first line has been read once the file is there.
        String slow = "echo step one; head -c 300000 /dev/zero | tr '\\0' ' '; touch '" + started + "'; sleep 600";
        String cancelled = service.submit(script(slow));
        eventually().until(() -> Files.exists(started));

        service.post("/v1/jobs/" + cancelled + "/cancel").expect(200);
        JsonNode timedOut = service.run(retrying(1, script(slow).put("timeout", "2s")));

        assertThat(timedOut.at("/result/stdout").asText()).startsWith("step one\n");
        assertThat(timedOut.at("/result/exitCode").asInt()).isEqualTo(-1);
        eventually()
                .untilAsserted(() -> assertThat(
                                service.job(cancelled).at("/result/stdout").asText())
                        .startsWith("step one\n"));
    }

    @Test
    void traceContextIsInTheEnvironment() {
        String parent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

        JsonNode job = service.withHeader("traceparent", parent)
                .withHeader("tracestate", "shop=7")
                .run(script("echo $TRACEPARENT $TRACESTATE"));

        assertThat(job.at("/result/stdout").asText()).isEqualTo(parent + " shop=7\n");
    }

    @Test
    void longOutputKeepsItsEndAndTheErrorIsItsLastLine() {
        JsonNode job =
                service.run(script("seq 500000; seq 500000 >&2; printf '\\033[31mdisk full\\033[0m\\n' >&2; exit 3")
                        .set("retry", Json.parse("{\"attempts\": 1}")));

        assertThat(job.path("error").asText()).isEqualTo("exit code 3: disk full");
        assertThat(job.at("/result/stdout").asText()).startsWith("1\n2\n").hasSize(1024 * 1024);
        assertThat(job.at("/result/stdoutEnd").asText())
                .endsWith("499999\n500000\n")
                .hasSize(64 * 1024);
        assertThat(job.at("/result/stderrEnd").asText()).contains("500000\n", "disk full");
    }

    @Test
    void otherExitCodeIsRetriedAndKeepsItsOutputs() {
        JsonNode job = service.run(retrying(2, script("echo try $JOB_ATTEMPT; echo no such order >&2; exit 3")));

        assertThat(job.path("state").asText()).isEqualTo("failed");
        assertThat(job.path("error").asText()).contains("exit code 3: no such order");
        assertThat(job.at("/result/exitCode").asInt()).isEqualTo(3);
        assertThat(job.at("/result/stdout").asText()).isEqualTo("try 2\n");
    }

    @Test
    void backgroundProcessNeitherHoldsUpTheJobNorOutlivesIt() {
        String pid = stdout(script("sleep 600 & echo $!")).strip();

        assertThat(pid).matches("\\d+");
        awaitEnded(List.of(pid));
    }

    @Test
    void cancelEndsTheWholeTreePolitelyAndThenByForce() {
        String id = service.submit(script(FAMILY.formatted(folder)));
        List<String> pids = awaitFamily();

        service.post("/v1/jobs/" + id + "/cancel").expect(200);

        awaitEnded(pids);
        assertThat(folder.resolve("asked")).exists();
        assertThat(service.state(id)).isEqualTo("cancelled");
    }

    @Test
    void timeOutEndsTheWholeTree() {
        JsonNode job = service.run(retrying(1, script(FAMILY.formatted(folder))).put("timeout", "3s"));

        assertThat(job.path("state").asText()).isEqualTo("failed");
        awaitEnded(unchecked(() -> Files.readAllLines(folder.resolve("pids"))));
    }

    @Test
    void shutdownEndsTheWholeTree() {
        try (Service stopping = withShell().with("sluice.drain", "1s").start()) {
            stopping.submit(script(FAMILY.formatted(folder)));
            List<String> pids = awaitFamily();

            stopping.stop();

            awaitEnded(pids);
            assertThat(folder.resolve("asked")).exists();
        }
    }

    @Test
    void callerCanChooseOnlyAListedName() {
        assertThat(service.post("/v1/jobs", job("command", Map.of("name", "ls")))
                        .problem(400))
                .contains("input.name", "copy, env, say-it, sh");
        assertThat(service.post("/v1/jobs", job("command", Map.of())).problem(400))
                .contains("input.name");
        assertThat(service.post("/v1/jobs", job("command", Map.of("name", "env", "args", List.of("ls"))))
                        .problem(400))
                .contains("input.args");
        assertThat(Shared.service(Store.MEMORY).post("/v1/jobs", script("true")).problem(400))
                .contains("sluice.commands.NAME");
    }

    @Test
    void programThatIsNotThereStopsTheStart() {
        Setup.Exit exit = Service.on(Store.MEMORY)
                .with("sluice.commands.backup", "tar -czf backup.tgz")
                .runToExit();

        assertThat(exit.code()).isNotZero();
        assertThat(exit.log())
                .contains("sluice.commands.backup", "between commas")
                .doesNotContain("\tat ");
    }

    private static Setup withShell() {
        return Service.on(Store.MEMORY).with("sluice.commands.sh", "sh");
    }

    private static ObjectNode script(String text) {
        return job("command", Map.of("name", "sh", "stdin", text));
    }

    private static String stdout(ObjectNode job) {
        return service.awaitState(service.submit(job), "succeeded")
                .at("/result/stdout")
                .asText();
    }

    private List<String> awaitFamily() {
        Path file = folder.resolve("pids");
        eventually().until(() -> Files.exists(file));
        List<String> pids = unchecked(() -> Files.readAllLines(file));
        assertThat(pids).hasSize(4).allMatch(CommandIT::isRunning);
        return pids;
    }

    private static void awaitEnded(List<String> pids) {
        eventually().untilAsserted(() -> assertThat(pids).noneMatch(CommandIT::isRunning));
    }

    /** A zombie has ended, though in a container nobody may ever collect it. */
    private static boolean isRunning(String pid) {
        try {
            return !Files.readString(Path.of("/proc", pid, "stat")).contains(") Z ");
        } catch (IOException gone) {
            return false;
        }
    }
}
