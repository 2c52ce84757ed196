package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Service.Signal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The child processes of Python's {@code sluice worker}. */
class SupervisorIT extends WithPrograms {

    private static final String VERSION = """
            from sluice import Worker
            worker = Worker()
            worker.job("version")(lambda job: %s)
            """;

    @Test
    void eachProcessRunsOneJobAndItsHooks() throws IOException {
        Path gate = folder.resolve("gate");
        List<String> ids = Stream.generate(() -> service.submit(job("pid", gate.toString())))
                .limit(3)
                .toList();
        Background worker = worker("--processes", "2");
        service.awaitCount(queue, "running", 2);
        worker.awaitOutput("began " + ids.get(1));
        assertThat(service.state(ids.get(2))).isEqualTo("queued");

        worker.signal(Signal.TERM);
        Files.createFile(gate);

        assertThat(worker.awaitExit()).isZero();
        assertThat(result(ids.get(0))).isNotEqualTo(result(ids.get(1)));
        for (String id : ids.subList(0, 2)) {
            assertThat(worker.output()).containsSubsequence("up " + result(id), "down " + result(id));
        }
        assertThat(worker.processes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "litter, crash, SIGSEGV, SIGSEGV",
        "litter, hang, timed out, hangs",
        "litter, block, timed out, hangs and blocks",
        "awaits, litter, timed out, hangs",
        "awaits, block, timed out, still at\\s.*in awaits"
    })
    void faultyChildGoesWithAllThatItStartedAndIsReported(String type, String how, String error, String alert)
            throws IOException {
        Path gate = folder.resolve("gate");
        String beside = service.submit(job("pid", gate.toString()));
        Background worker = worker("--processes", "2");
        worker.awaitOutput("began " + beside);

        assertThat(error(job(type, how).put("timeout", "3s"))).contains(error);

        eventually().untilAsserted(() -> assertThat(worker.output()).containsPattern("alert: .*" + alert));
        long litter = Long.parseLong(Pattern.compile("litter (\\d+)")
                .matcher(worker.output())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
        eventually().until(() -> worker.processes().stream().noneMatch(process -> process.pid() == litter));
        assertThat(result("pid", null).isInt()).isTrue();
        Files.createFile(gate);
        assertThat(service.awaitState(beside, "succeeded").path("attempts")).hasSize(1);
    }

    @Test
    void healthyJobInTheProcessOfAHungOneFinishesThere() throws IOException {
        Path gate = folder.resolve("gate");
        String beside = service.submit(job("pid", gate.toString()));
        Background worker = worker("--processes", "1", "--concurrency", "2");
        worker.awaitOutput("began " + beside);

        assertThat(error(job("litter", "hang").put("timeout", "1s"))).contains("timed out");
        int replacement = result("pid", null).asInt();
        Files.createFile(gate);

        assertThat(result(beside).asInt()).isNotEqualTo(replacement);
        assertThat(service.job(beside).path("attempts")).hasSize(1);
    }

    @Test
    void loopThatAFinishedJobLeftBlockedIsReplaced() {
        worker("--processes", "1");
        result("awaits", "stray");
        service.letPass(Duration.ofMillis(200));

        String next = service.submit(job("awaits", null).put("timeout", "1s"));

        assertThat(service.awaitFinal(next).path("state").asText()).isEqualTo("succeeded");
    }

    @Test
    void signalToAChildAloneExcusesNoFailure() {
        worker("--processes", "1");

        assertThat(error(job("signals", null))).contains("SIGTERM");
    }

    @Test
    void leaksOfFinishedJobsCostTheJobBesideThemNothing() throws IOException {
        Path gate = folder.resolve("gate");
        String beside = service.submit(job("pid", gate.toString()));
        Background worker = worker("--processes", "1", "--concurrency", "2", "--max-memory", "150M");
        worker.awaitOutput("began " + beside);

        IntStream.range(0, 3).forEach(leak -> result("leak", Map.of("megabytes", 60, "seconds", 0)));
        worker.awaitOutput("replacing the process");
        service.letPass(Duration.ofSeconds(2));
        Files.createFile(gate);

        assertThat(result(beside).isInt()).isTrue();
    }

    @Test
    void onlyAJobThatOutgrowsAProcessByItselfPaysForMemory() {
        worker("--processes", "1", "--max-memory", "200M");

        int leaked = result("leak", Map.of("megabytes", 100, "seconds", 0)).asInt();
        assertThat(result("leak", Map.of("megabytes", 100, "seconds", 2)).asInt())
                .isEqualTo(leaked);
        assertThat(result("pid", null).asInt()).isNotEqualTo(leaked);

        assertThat(error(job("leak", Map.of("megabytes", 250, "seconds", 3600))))
                .contains("--max-memory");
        assertThat(result("pid", null).isInt()).isTrue();
    }

    @Test
    void processIsReplacedAfterItsJobs() {
        worker("--processes", "1", "--max-jobs", "2");

        List<Integer> pids =
                Stream.generate(() -> result("pid", null).asInt()).limit(4).toList();

        assertThat(pids).containsExactly(pids.get(0), pids.get(0), pids.get(2), pids.get(2));
        assertThat(pids.get(0)).isNotEqualTo(pids.get(2));
    }

    @Test
    void childrenDoNotOutliveAKilledSupervisor() {
        Background worker = worker("--processes", "2");
        service.submit(job("litter", "hang"));
        worker.awaitOutput("litter ");

        worker.signal(Signal.KILL);

        eventually().untilAsserted(() -> assertThat(worker.processes()).isEmpty());
    }

    @Test
    void reloadTakesUpNewCodeAndOutlastsAMistakeInIt() throws IOException {
        Path module = Files.writeString(folder.resolve("versions.py"), VERSION.formatted(1));
        var command = new ArrayList<>(List.of("env", "-C", folder.toString()));
        command.addAll(Language.sluice("worker", "versions", "--reload", "--processes", "1", "--queues", queue));
        Background worker = start(command, Map.of());
        assertThat(result("version", null).asInt()).isEqualTo(1);

        Files.writeString(module, VERSION.formatted("("));
        worker.awaitOutput("SyntaxError");
        Files.writeString(module, VERSION.formatted(2));

        assertThat(result("version", null).asInt()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "nowhere, No module named 'nowhere'",
        "json, there is no @task",
        "supervised:kept, neither a Worker",
        "supervised --queues nowhere, nowhere",
        "supervised --max-memory 1M, --max-memory is below",
        "supervised --max-memory much, such as 500M",
        "supervised --processes 0, from 1",
        "supervised --url localhost, must be like"
    })
    void mistakeEndsItWithTheCause(String arguments, String cause) {
        Background worker = start(Language.sluice(("worker " + arguments).split(" ")), Map.of());

        assertThat(worker.awaitExit()).isNotZero();
        assertThat(worker.output()).contains(cause).doesNotContain("RuntimeError");
        assertThat(worker.processes()).isEmpty();
    }

    private Background worker(String... options) {
        var command = new ArrayList<>(Language.sluice("worker", "supervised", "--queues", queue));
        command.addAll(List.of(options));
        return start(command, Map.of());
    }
}
