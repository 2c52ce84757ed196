package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Certificates;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** HTTPS to servers whose certificates come from an authority that the test makes. */
class HttpsIT {
    static Certificates certificates;

    @TempDir
    static Path folder;

    @AutoClose
    static Service service;

    @BeforeAll
    static void start() {
        certificates = new Certificates(folder);
        certificates.sign("trusted", "dns:localhost,ip:127.0.0.1");
        certificates.selfSign("stranger", "ip:127.0.0.1");
        service = Service.on(Store.MEMORY)
                .with("sluice.outbound.trusted-certificates", certificates.authority())
                .start();
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://localhost", "HTTPS://127.0.0.1"})
    void aServerOfATrustedAuthorityIsCalled(String origin) {
        try (Target target = certificates.server("trusted", "127.0.0.1")) {
            String id =
                    service.submit(retrying(1, job("http", Map.of("url", origin + ":" + target.port(), "body", "hi"))));

            assertThat(service.awaitState(id, "succeeded").at("/result/body").asText())
                    .isEqualTo("ok");
            assertThat(target.calls()).extracting(Call::text).containsExactly("hi");
        }
    }

    @ParameterizedTest
    @CsvSource({"localhost, localhost", "127.0.0.1, ''"})
    void aNameIsSentAsSniEvenWithoutADotAndAnAddressIsNot(String host, String sni) {
        try (Target target = certificates.server("trusted", "127.0.0.1")) {
            service.awaitState(service.submit(httpJob("https://" + host + ":" + target.port())), "succeeded");

            var session = (ExtendedSSLSession) target.calls().get(0).request().sslSession();
            assertThat(session.getRequestedServerNames())
                    .isEqualTo(sni.isEmpty() ? List.of() : List.of(new SNIHostName(sni)));
        }
    }

    @Test
    void aPooledConnectionIsNoWayPastAQueuesGuard() {
        try (Target target = certificates.server("trusted", "127.0.0.1")) {
            String url = "https://localhost:" + target.port();
            String queue = service.newQueue(Map.of("outbound", Map.of("deny", List.of("private"))));
            service.awaitState(service.submit(httpJob(url)), "succeeded");

            service.awaitState(service.submit(httpJob(url).put("queue", queue)), "failed");

            assertThat(target.calls()).hasSize(1);
        }
    }

    @Test
    void plainHttpStillWorksAndMayRedirectToHttps() {
        try (Target secure = certificates.server("trusted", "127.0.0.1");
                Target plain = new Target()) {
            String url = plain.on(
                    "/",
                    call -> call.response()
                            .setStatusCode(301)
                            .putHeader("Location", secure.url("/"))
                            .end());

            assertThat(service.run(job("fetch", Map.of("urls", List.of(url))))
                            .at("/result/ok")
                            .asInt())
                    .isEqualTo(1);
            assertThat(secure.calls()).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "stranger, 127.0.0.1, sluice.outbound.trusted-certificates",
        "trusted, 127.0.0.2, No subject alternative names"
    })
    void aWrongCertificateGetsNoRequest(String alias, String address, String reason) {
        try (Target target = certificates.server(alias, address)) {
            JsonNode job = service.awaitState(service.submit(retrying(1, httpJob(target.url("/")))), "failed");

            assertThat(job.get("error").asText()).contains(reason).doesNotContain("Exception");
            assertThat(target.calls()).isEmpty();
        }
    }

    @Test
    void aJobCancelledWhileConnectingSendsNothingAndKeepsNoSocket() throws IOException {
        try (Target target = certificates.server("trusted", "127.0.0.1");
                ServerSocket front = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            front.setSoTimeout((int) PATIENCE.toMillis());
            String id = service.submit(
                    httpJob("https://127.0.0.1:" + front.getLocalPort()).put("timeout", "1h"));
            try (Socket caller = front.accept();
                    Socket back = new Socket(InetAddress.getLoopbackAddress(), target.port())) {
                service.post("/v1/jobs/" + id + "/cancel").expect(200);
                // A job that runs after the cancel shows that the worker has seen it.
                service.awaitState(service.submit(httpJob(target.url("/later"))), "succeeded");

                relay(back, caller);
                Thread untilTheCallerCloses = relay(caller, back);
                eventually().until(() -> !untilTheCallerCloses.isAlive());
            }
            assertThat(target.calls()).extracting(Call::path).containsExactly("/later");
        }
    }

    @Test
    void aFileThatHoldsNoCertificateStopsTheStart() throws IOException {
        Path file = Files.writeString(folder.resolve("notes.txt"), "not a certificate");
        Setup.Exit exit = Service.on(Store.MEMORY)
                .with("sluice.outbound.trusted-certificates", file)
                .runToExit();

        assertThat(exit.code()).isNotZero();
        assertThat(exit.log())
                .contains("sluice.outbound.trusted-certificates", "notes.txt")
                .doesNotContain("\tat ");
    }

    private static Thread relay(Socket from, Socket to) {
        Thread copier = new Thread(() -> {
            try {
                from.getInputStream().transferTo(to.getOutputStream());
            } catch (IOException closed) {
                // Either end's closing ends the relay.
            }
        });
        copier.start();
        return copier;
    }
}
