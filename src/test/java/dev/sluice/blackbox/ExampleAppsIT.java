package dev.sluice.blackbox;

import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.Store;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each application in {@code src/examples} outside the checkout, with its web server and its worker. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"django", "fastapi"})
class ExampleAppsIT {
    private static Shop shop;

    @Parameter
    String framework;

    @BeforeParameterizedClassInvocation
    static void open(String framework) {
        Programs.webPython("django", "fastapi", "httpx", "pydantic", "pytest", "uvicorn");
        shop = new Shop(framework);
        eventually().ignoreException(IllegalStateException.class).until(() -> shop.call("GET", "/") != null);
    }

    @AfterParameterizedClassInvocation
    static void close() throws IOException {
        if (shop != null) {
            shop.close();
        }
    }

    @Test
    void unitTestsPassWithNoServer() {
        String command = framework.equals("django") ? "manage.py test" : "-m pytest";
        try (var tests = shop.start("SLUICE_URL=http://127.0.0.1:" + Host.freePort() + " python3.12 " + command)) {
            assertThat(tests.result()).containsPattern("Ran 5 tests|5 passed");
        }
    }

    @Test
    void ticketOfACommittedOrderIsMailedAtTheThirdTry() {
        shop.post("/orders/7/ada@example.com");
        assertThat(shop.post("/orders/7/bob@example.com").path("detail").asText())
                .isEqualTo("the seat is taken");

        List<JsonNode> jobs = shop.sluice.list("/v1/jobs?queue=mail");
        assertThat(jobs).hasSize(1);
        JsonNode job = shop.sluice.awaitState(jobs.get(0).path("id").asText(), "succeeded");
        assertThat(job.path("attempts")).hasSize(3);
        assertThat(shop.mail.received).singleElement().asString().contains("To: ada@example.com", "You have seat 7.");
    }

    @Test
    void primesAreCountedInSeveralProcessesAtOnce() {
        // Until the second process has started, the first may do all the work.
        eventually().untilAsserted(() -> {
            List<String> ids = Json.strings(shop.post("/primes/500000").path("jobs"));
            List<JsonNode> parts = ids.stream().map(shop.sluice::awaitFinal).toList();

            assertThat(ids).map(id -> shop.result(id).asInt()).containsExactly(22_044, 19_494);
            assertThat(Json.time(parts.get(1), "/attempts/0/startedAt"))
                    .isBefore(Json.time(parts.get(0), "/finishedAt"));
        });
    }

    @Test
    void jobsThatHangInEveryProcessStopNoOther() {
        String endless = "/codes/" + "a".repeat(60) + "!";
        List<String> hung = List.of(shop.submit(endless), shop.submit(endless));

        assertThat(shop.result(shop.submit("/codes/spring-sale")).asBoolean()).isTrue();
        for (String id : hung) {
            assertThat(shop.sluice.awaitState(id, "failed").path("error").asText())
                    .contains("timed out");
        }
        shop.worker.awaitOutput("in check_code");
    }

    @Test
    void processThatLeaksIsReplacedAndCostsNoAttempt() {
        // One of the two processes gets at least 250 MB of it.
        for (int i = 0; i < 10; i++) {
            String id = shop.submit("/labels/fragile");

            assertThat(shop.result(id).asText()).isEqualTo("FRAGILE");
            assertThat(shop.sluice.job(id).path("attempts")).hasSize(1);
        }
        shop.worker.awaitOutput("replacing the process");
    }

    private static final class Shop implements AutoCloseable {
        final Service sluice = Service.on(Store.MEMORY).start();
        final MailServer mail = new MailServer();
        final Background worker;

        private final Path folder = Host.newFolder("sluice-example-");
        private final int port = Host.freePort();
        private final Background web;

        Shop(String framework) {
            Host.run(List.of("cp", "-R", "src/examples/" + framework + "/.", folder.toString()));
            boolean django = framework.equals("django");
            String manage = "python3.12 manage.py ";
            web = start(
                    django
                            ? manage + "migrate --run-syncdb && " + manage + "runserver --noreload " + port
                            : "python3.12 -m uvicorn shop.main:app --port " + port);
            worker = start((django ? manage + "sluice_worker" : "python3.12 -m sluice worker shop.tasks")
                    + " --processes 2 --max-memory 200M");
        }

        Background start(String script) {
            return new Background(
                    List.of("sh", "-c", "cd \"$0\" && " + script, folder.toString()),
                    Map.of(
                            "PYTHONPATH", Language.PYTHON.app().toString(),
                            "SLUICE_URL", sluice.url(""),
                            "SMTP_PORT", Integer.toString(mail.listener.getLocalPort())));
        }

        String call(String method, String path) {
            return Host.run(List.of("curl", "-sS", "-X", method, "http://127.0.0.1:" + port + path));
        }

        JsonNode post(String path) {
            return Json.parse(call("POST", path));
        }

        String submit(String path) {
            return post(path).required("job").asText();
        }

        JsonNode result(String id) {
            sluice.awaitState(id, "succeeded");
            return Json.parse(call("GET", "/jobs/" + id)).path("result");
        }

        @Override
        public void close() throws IOException {
            worker.close();
            web.close();
            sluice.close();
            mail.listener.close();
            Host.delete(folder);
        }
    }

    /** Enough of SMTP to turn away two callers and then take mail. */
    private static final class MailServer {
        final ServerSocket listener = unchecked(() -> new ServerSocket(0, 10, InetAddress.getLoopbackAddress()));
        final List<String> received = new CopyOnWriteArrayList<>();

        MailServer() {
            new Thread(this::serve).start();
        }

        private void serve() {
            for (int callers = 1; !listener.isClosed(); callers++) {
                try (Socket caller = listener.accept()) {
                    var out = new PrintStream(caller.getOutputStream(), true, UTF_8);
                    out.print(callers <= 2 ? "421 not now\r\n" : "220 ready\r\n");
                    talk(new BufferedReader(new InputStreamReader(caller.getInputStream(), UTF_8)), out);
                } catch (IOException closed) {
                    // By the caller, or by the test's end.
                }
            }
        }

        private void talk(BufferedReader in, PrintStream out) throws IOException {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (line.equalsIgnoreCase("DATA")) {
                    out.print("354 go on\r\n");
                    received.add(in.lines().takeWhile(each -> !each.equals(".")).collect(Collectors.joining("\n")));
                }
                out.print(line.equalsIgnoreCase("QUIT") ? "221 bye\r\n" : "250 ok\r\n");
            }
        }
    }
}
