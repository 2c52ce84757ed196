package dev.sluice.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Service.Signal;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Python's Worker inside an application: its hooks, its middleware, its event loop and the programs that host it. */
class HostedWorkerIT extends WithPrograms {

    private final List<String> hosted = Language.PYTHON.program("hosted");

    @Test
    void hooksRunWhereHandlersDoAndFailuresAreLoggedWithTheirException() {
        Background worker = start(hosted, Map.of("WAY", "run"));

        assertThat(result("function", null).asBoolean()).isTrue();
        assertThat(result("coroutine", null).asBoolean()).isTrue();
        assertThat(error(job("function", "raise"))).contains("no café");
        worker.signal(Signal.TERM);

        assertThat(worker.result()).containsSubsequence("alert: ERROR KeyError('no café')", "shut down");
    }

    @Test
    void middlewareOfEitherKindWrapsHandlersOfEitherKind() {
        start(hosted, Map.of("WAY", "middleware"));

        for (String type : List.of("function", "coroutine", "function")) {
            assertThat(result(type, null)).hasToString("[[\"plain awaiting \",\"awaiting\"],\"plain\"]");
        }
        assertThat(result("function", "raise")).hasToString("[\"caught\",\"plain\"]");
    }

    @Test
    void applicationsLoopRunsTheCoroutinesAndOutlivesThem() throws IOException {
        Path gate = folder.resolve("gate");
        Background application = start(hosted, Map.of("WAY", "arun", "GATE", gate.toString()));
        assertThat(error(job("coroutine", "exit"))).contains("SystemExit");
        assertThat(result("coroutine", null).asBoolean()).isTrue();
        assertThat(error(job("coroutine", "thread").put("timeout", "1s"))).contains("timed out");
        application.awaitOutput("in wait_for_file");
        String sleeping = service.submit(job("coroutine", "sleep"));
        service.awaitState(sleeping, "running");

        Files.createFile(gate);

        assertThat(application.result()).containsSubsequence("same loop: True", "shut down", "the application goes on");
        assertThat(service.state(sleeping)).isEqualTo("queued");
    }

    @Test
    void refusalIsLoggedThoughNobodyAwaitsTheWorker() {
        var command = new ArrayList<>(List.of("env", "QUEUE=nowhere"));
        command.addAll(hosted);

        Background application = start(command, Map.of("WAY", "arun", "GATE", "never"));

        application.awaitOutput("the worker has stopped");
        application.awaitOutput("nowhere");
    }

    @Test
    void signalEndsAStartThatHangs() {
        Background worker = start(hosted, Map.of("WAY", "slow start"));
        worker.awaitOutput("starting");

        worker.signal(Signal.TERM);

        assertThat(worker.awaitExit()).isZero();
    }

    @Test
    void everydayValuesAreWrittenAsKeysToo() {
        start(hosted, Map.of("WAY", "run"));

        assertThat(result("coroutine", "keys"))
                .hasToString("{\"2035-01-02\":[{\"00000000-0000-0000-0000-000000000001\":1}]}");
    }

    @Test
    void whatAJobTellsSentryIsNotReportedWithTheNext() {
        start(List.of(Programs.webPython("sentry_sdk").toString(), hosted.get(1)), Map.of("WAY", "sentry"));

        assertThat(result("sentry", "alice")).hasToString("[\"alice\"]");
        assertThat(result("sentry", "bob")).hasToString("[\"bob\"]");
    }

    @Test
    void processOfAPoolDoesNotBecomeAWorker() {
        start(hosted, Map.of("WAY", "run"));

        for (String method : List.of("spawn", "forkserver", "fork")) {
            assertThat(result("pool", method).asInt()).isEqualTo(49);
        }
    }

    @Test
    void siteThatPrintsDoesNoHarm() throws IOException {
        Files.writeString(folder.resolve("sitecustomize.py"), "print('hello', flush=True)");

        start(hosted, Map.of("WAY", "run", "PYTHONPATH", folder.toString())).awaitOutput("hello");

        assertThat(result("function", null).asBoolean()).isTrue();
    }

    @Test
    void workerRunsInsideUwsgi() {
        String uwsgi = Programs.need("uwsgi", "see .ci/environment-web.yml").toString();
        String app = Language.PYTHON.app().toString();

        start(
                List.of(uwsgi, "--socket", "127.0.0.1:" + Host.freePort(), "--pythonpath", app, "--import", "hosted"),
                Map.of("WAY", "thread"));

        assertThat(result("function", null).asBoolean()).isTrue();
    }
}
