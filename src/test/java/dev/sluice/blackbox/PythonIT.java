package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Python client's own tests and its page of the manual, with the client as it is installed. */
class PythonIT {
    private static final String ADMIN = "a-token-that-may-do-anything";
    private static final String SUBMIT = "a-token-that-may-only-submit";
    private static final Path CLIENT = Path.of("src/clients/python").toAbsolutePath();

    @AutoClose
    private static Service service;

    @TempDir
    Path folder;

    @BeforeAll
    static void startService() {
        service = Service.on(Store.MEMORY)
                .with("sluice.token", ADMIN)
                .with("sluice.tokens.shop.secret", SUBMIT)
                .with("sluice.tokens.shop.scopes", "submit")
                .start();
    }

    @ParameterizedTest
    @ValueSource(strings = {"arguments", "clients", "logs", "testing", "django", "replay", "durable"})
    void testsPass(String subject) {
        Programs.webPython("pytest", "pydantic", "django");
        copyTests();

        assertThat(run("python3.12 -m pytest test_" + subject + ".py")).contains(" passed");
    }

    @Test
    void djangoWorkerLooksAfterItsConnections() {
        Programs.webPython("pytest", "pydantic", "django", "psycopg");
        copyTests();

        try (var postgres = Postgres.own()) {
            String port = "PROJECT_POSTGRES_PORT=" + postgres.address().replaceFirst(".*:", "");
            assertThat(run(port + " python3.12 -m pytest test_django_connections.py"))
                    .contains(" passed");
        }
    }

    @Test
    void mypyTellsRightSubmitsFromWrongOnes() throws IOException {
        Programs.python("mypy", "pydantic");
        copyTests();

        assertThat(run("python3 -m mypy --strict typed_calls.py")).startsWith("Success");
        Files.writeString(folder.resolve("mypy.ini"), "[mypy]\nplugins = sluice.mypy\n");
        assertThat(run("python3 -m mypy --strict typed_calls_with_plugin.py")).startsWith("Success");
    }

    @Test
    void installsFromAGitUrlAndRunsAJob() throws IOException {
        Programs.need("git", "apt-get install git");
        Programs.python("pip", "setuptools", "pydantic");
        writeTheManualsFiles();
        // A repository of its own, since the checkout may have changes, or be an archive.
        run("""
                mkdir -p repository/src/clients && cp -R '%s' repository/src/clients && cd repository
                git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm test
                cd .. && unset PYTHONPATH && python3 -m venv --system-site-packages --without-pip venv
                venv/bin/python -m pip install --no-index --no-build-isolation \\
                  "sluice-client[tasks] @ git+file://$PWD/repository#subdirectory=src/clients/python"
                """.formatted(CLIENT));

        try (var worker = start("PYTHONPATH= venv/bin/sluice worker billing")) {
            assertThat(run("PYTHONPATH= venv/bin/python checkout.py"))
                    .as(worker::output)
                    .isEqualTo("{'total': '9.90', 'attempt': 1}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sluice worker work", "uvicorn web:app --port 0"})
    void manualsWorkerHasItsMiddlewareAndHooks(String command) throws IOException {
        Programs.webPython("pydantic", "fastapi", "uvicorn");
        writeTheManualsFiles();

        try (var worker = start("exec python3.12 -u -m " + command)) {
            assertThat(run("python3.12 checkout.py")).as(worker::output).contains("'9.90'");
            worker.signal(Service.Signal.TERM);
            worker.awaitExit();

            assertThat(worker.output()).containsSubsequence("up", "bill took", "down");
        }
    }

    @Test
    void manualsTestPassesAndItsDjangoTaskRuns() throws IOException {
        Programs.webPython("pytest", "pydantic", "django");
        writeTheManualsFiles();
        String django = "DJANGO_SETTINGS_MODULE=settings python3.12 -m django ";

        assertThat(run("python3.12 -m pytest test_billing.py test_trial.py")).contains("2 passed");
        try (var worker = start(django + "sluice_worker --processes 1")) {
            String id = run(django + "shell -v 0 -c 'from mail import welcome; print(welcome.enqueue(7).id)'");
            assertThat(service.awaitFinal(id).path("result").asText())
                    .as(worker::output)
                    .isEqualTo("welcomed 7");
        }
    }

    private void copyTests() {
        Host.run(List.of("cp", "-R", CLIENT + "/tests/.", folder.toString()));
    }

    /** Each sample begins with a comment that names its file. */
    private void writeTheManualsFiles() throws IOException {
        Pattern sample = Pattern.compile("(?ms)^```python\n# (\\S+)\n(.*?)^```$");
        for (MatchResult file : sample.matcher(Files.readString(Path.of("docs/python.md")))
                .results()
                .toList()) {
            Files.writeString(folder.resolve(file.group(1)), file.group(2));
        }
    }

    private String run(String script) {
        try (var program = start(script)) {
            return program.result();
        }
    }

    private Background start(String script) {
        return new Background(
                List.of("sh", "-ec", "cd \"$0\"\n" + script, folder.toString()),
                Map.of(
                        "PYTHONPATH", Language.PYTHON.app().toString(),
                        "SLUICE_URL", service.url(""),
                        "SLUICE_TOKEN", ADMIN,
                        "SUBMIT_TOKEN", SUBMIT,
                        "PATIENCE", Long.toString(PATIENCE.toSeconds())));
    }
}
