package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Service.Signal;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only the Java client has to get right. It is installed with the oldest Jackson that the manual names. */
class JavaClientIT extends WithPrograms {

    private static final String VISIT = """
            {"day": "2035-01-02", "at": "2035-01-02T03:04:05+02:00", "length": "PT1H30M", "note": "hi", "absent": null}""";

    private String url = service.url("");
    private Background worker;

    @ParameterizedTest
    @ValueSource(strings = {"exit on its thread", "exit in a pool"})
    void exitOnAnotherThreadUsesOnlyItsJobsAttempt(String how) {
        String beside = service.submit(job("does", "sleep"));
        start(2, 1).awaitOutput("began " + beside);

        String exits = service.submit(job("does", how));

        assertThat(worker.awaitExit()).isEqualTo(3);
        assertThat(service.awaitState(exits, "failed").path("error").asText()).contains("System.exit");
        assertThat(service.job(exits).path("stack").asText()).contains("JavaOnly");
        assertThat(service.state(beside)).isEqualTo("queued");
    }

    @Test
    void handlersThatExitTogetherWaitForNoGrace() {
        List<String> ids = List.of(service.submit(job("does", "exit")), service.submit(job("does", "exit")));

        assertThat(start(2, 3600).awaitExit()).isEqualTo(3);

        ids.forEach(id -> assertThat(service.state(id)).isEqualTo("failed"));
    }

    @Test
    void exitByTheApplicationCostsNoAttempt() {
        String beside = service.submit(job("does", "sleep"));
        start(2, 0).awaitOutput("began " + beside);

        service.submit(job("does", "exit elsewhere"));

        assertThat(worker.awaitExit()).isEqualTo(3);
        assertThat(service.state(beside)).isEqualTo("queued");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fill the heap", "exhaust the collector"})
    void fullHeapCountsAsACrash(String how) {
        String id = service.submit(job("does", how));

        start(1, 1, "-Xmx48m");

        assertThat(service.awaitState(id, "failed").path("error").asText()).contains("was lost", "OutOfMemoryError");
    }

    @Test
    void hungHandlersEndTheJvmThoughAPoolWouldKeepItUp() {
        submit(10, job("does", "hang").put("timeout", "1s"));

        assertThat(start(10, 1).awaitExit()).isEqualTo(1);
        assertThat(worker.output()).contains("10 handlers hang");
    }

    @Test
    void shutdownKillsEvenTheProcessThatAHandlerOrphans() {
        String id = service.submit(job("does", "leave a grandchild"));
        start(1, 0).awaitOutput("the grandchild runs");

        worker.signal(Signal.TERM);

        service.awaitState(id, "queued");
        eventually().untilAsserted(() -> assertThat(worker.processes()).isEmpty());
    }

    @Test
    void closedWorkerReleasesAJobOnlyWhenItsHandlerHasEnded() throws IOException {
        String id = service.submit(job("closes", folder.resolve("gate").toString()));
        start(1, 0).awaitOutput("run has returned");
        service.letPass(Duration.ofMillis(500));
        assertThat(service.state(id)).isEqualTo("running");

        Files.createFile(folder.resolve("gate"));

        service.awaitState(id, "queued");
    }

    @Test
    void futuresAreAwaitedUnwrappedAndCancelled() {
        start(4, 1);

        assertThat(result("wrapped", "handler").asText()).isEqualTo("outer inner handler");
        assertThat(result("does", "nest futures").asText()).isEqualTo("done");
        assertThat(failureForGood("does", "hide a future")).contains("future");
        service.awaitState(service.submit(job("does", "postpone")), "scheduled");
        service.submit(job("does", "never complete").put("timeout", "1s"));
        worker.awaitOutput("the future was cancelled");
    }

    @Test
    void timeOutIsLoggedThoughTheHandlerHeedsItAndACancelIsNot() {
        String cancelled = service.submit(job("does", "sleep"));
        start(1, 1).awaitOutput("began " + cancelled);
        service.post("/v1/jobs/" + cancelled + "/cancel", "{}").expect(200);

        String late = service.submit(job("does", "sleep").put("timeout", "1s"));

        worker.awaitOutput("JavaOnly.act");
        assertThat(worker.output()).containsPattern("SEVERE.*" + late).containsOnlyOnce("ran past its timeout");
    }

    @Test
    void proxyThatAnswers413ToEverythingIsAnOutage() {
        try (var proxy = new Target()) {
            proxy.otherwise(call -> call.reply(413));
            url = proxy.url("");
            start(1, 1).awaitOutput("Cannot claim jobs for now");

            proxy.otherwise(call -> call.forward(service));

            assertThat(result("does", "nap").asText()).isEqualTo("done");
        }
    }

    @Test
    void handlerHarmsNoLaterJobByAnInterruptOrByTheCommonPool() {
        start(1, 1, "-Djava.util.concurrent.ForkJoinPool.common.parallelism=2");

        for (String act : List.of("interrupt itself", "stay interrupted", "fill the common pool")) {
            assertThat(result("does", act).asText()).isEqualTo("done");
            assertThat(result("does", "nap").asText()).isEqualTo("done");
        }
    }

    @Test
    void inputFitsItsClassExactlyOrFailsForGood() {
        start(4, 1);

        assertThat(result("numbers", Json.parse("""
                        {"count": 2.0, "id": 1970670598291982291, "level": -1, "ratio": 0.1, "big": 7, "sizes": [1e2]}"""))).isEqualTo(Json.parse("""
                        {"count": 2, "id": 1970670598291982291, "level": -1, "ratio": 0.1, "big": 7, "sizes": [100]}"""));
        for (Map<String, ?> misfit : List.<Map<String, ?>>of(
                Map.of("count", 1.5),
                Map.of("count", 1L << 40),
                Map.of("count", "many"),
                Map.of("id", 1e19),
                Map.of("level", 200),
                Map.of("ratio", 1970670598291982291L),
                Map.of("big", 1.5),
                Map.of("sizes", List.of(1.5)))) {
            assertThat(failureForGood("numbers", misfit))
                    .contains("the input is no")
                    .contains(misfit.keySet());
        }
    }

    @Test
    void timesAndOptionalsAreReadAndWrittenWithTheOldestJackson() {
        start(1, 1);

        assertThat(result("visit", Json.parse(VISIT))).isEqualTo(Json.parse(VISIT));
        assertThat(Language.JAVA.app()).isDirectoryContaining("glob:**/jackson-databind-2.18.*.jar");
    }

    @Test
    void clientRunsFromOneFatJarWithTheNewestJackson() {
        Stream<String> jackson = Stream.of(
                        JsonValue.class, JsonParser.class, JsonNode.class, Jdk8Module.class, JavaTimeModule.class)
                .map(JavaClientIT::jarOf);
        Path bin = Path.of(System.getProperty("java.home"), "bin");
        String pack = """
                cd "$0" && jar=$1 app=$2 && shift 2 && cp -R "$app/programs" . &&
                for each in "$app"/sluice-client*.jar "$@"; do "$jar" xf "$each"; done &&
                "$jar" cfe fat.jar programs.JavaOnly com dev programs""";
        Stream<String> command = Stream.of("sh", "-c", pack, folder, bin.resolve("jar"), Language.JAVA.app())
                .map(Object::toString);
        Host.run(Stream.concat(command, jackson).toList());

        worker = start(List.of(bin + "/java", "-jar", folder + "/fat.jar", queue, "1", "1"), Map.of("SLUICE_URL", url));

        assertThat(result("visit", Json.parse(VISIT))).isEqualTo(Json.parse(VISIT));
    }

    @Test
    void durableFunctionsMayUseFuturesAndNeitherSuspendingNorPostponingIsAFailure() {
        worker = start(Language.JAVA.program("javaDurable"), Map.of());

        assertThat(result("does", "keep types").asText()).isEqualTo("[Parcel[due=2035-01-02]]");
        assertThat(result("does", "read itself").asText()).isEqualTo("Approval[by=ada] [STEP, WAIT, START] true");
        assertThat(result("does", "combine futures").asText()).isEqualTo("leftright");
        assertThat(result("does", "lose a branch").asText()).isEqualTo("done");
        assertThat(result("does", "postpone in a future").asText()).isEqualTo("done");
        assertThat(worker.output()).doesNotContain("SEVERE", "the middleware saw");

        assertThat(failureForGood("does", "fail in a future")).contains("the step \"print\" failed", "paper jam");
        worker.awaitOutput("the middleware saw dev.sluice.client.StepFailed");
    }

    @Test
    void testRunPlaysADurableFunctionWithNoServerAndNoWaiting() {
        var command = new ArrayList<>(Language.JAVA.program("javaDurable"));
        command.add("test");

        Background test = start(command, Map.of("SLUICE_URL", ""));

        assertThat(test.awaitExit()).isZero();
        assertThat(test.output())
                .contains("""
                        approved: paid for book, mailed ada
                        STEP SUCCEEDED 1
                        SLEEP SUCCEEDED 0
                        WAIT SUCCEEDED 0
                        STEP FAILED 4
                        START SUCCEEDED 0
                        JOIN SUCCEEDED 0
                        children: [{"type":"mail","input":"ada"}]
                        """)
                .contains("given: paid for book, posted", "ignored: paid for book, unapproved")
                .containsPattern("bounced threw .*StepFailed.*no such address")
                .containsPattern("wait for ever threw .*AssertionError.*approved with no time-out")
                .containsPattern("nest threw .*JobException.*inner.*inside the step .outer")
                .containsPattern("fail in a future threw .*StepFailed.*paper jam")
                .contains("postpone in a future: done", "lose a branch: done");
    }

    static String jarOf(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation().getPath();
    }

    private Background start(int concurrency, int graceSeconds, String... jvmOptions) {
        var command = new ArrayList<>(Language.JAVA.program("javaOnly"));
        command.addAll(1, List.of(jvmOptions));
        command.addAll(List.of(queue, "" + concurrency, "" + graceSeconds));
        worker = start(command, Map.of("SLUICE_URL", url));
        return worker;
    }

    private void submit(int count, ObjectNode job) {
        service.post("/v1/batches", Json.batch(nCopies(count, job))).expect(202);
    }

    private String failureForGood(String type, Object input) {
        JsonNode job = service.awaitState(service.submit(retrying(2, job(type, input))), "failed");
        assertThat(job.path("attempts")).hasSize(1);
        return job.path("error").asText();
    }
}
