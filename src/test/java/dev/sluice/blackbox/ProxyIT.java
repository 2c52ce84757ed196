package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Certificates;
import dev.sluice.blackbox.harness.RawTarget;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import io.vertx.core.net.NetClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls through a proxy of the test's own, which answers plain requests itself and tunnels to one target. */
class ProxyIT {
    private static final String AUTHORIZATION = "proxy-authorization: Basic YW5uOnBAc3M=";
    private static final NetClient TUNNELS = Target.VERTX.createNetClient();

    @TempDir
    static Path folder;

    @AutoClose
    static Target secure;

    @AutoClose
    static RawTarget proxy;

    @AutoClose
    static Service service;

    @BeforeAll
    static void start() throws IOException {
        var certificates = new Certificates(folder);
        certificates.sign("outside", "dns:outside.test");
        secure = certificates.server("outside", "127.0.0.1");
        proxy = new RawTarget(ProxyIT::relay);
        service = Service.on(Store.MEMORY)
                .with("jdk.net.hosts.file", Files.writeString(folder.resolve("hosts"), "127.0.0.2 denied.test\n"))
                .with("sluice.outbound.deny", "private")
                .with("sluice.outbound.trusted-certificates", certificates.authority())
                .with("sluice.outbound.proxy", "http://ann:p%40ss@127.0.0.1:" + proxy.port())
                .start();
    }

    @Test
    void plainHttpGoesToTheProxyThoughItsAddressIsDeniedAndTheNameUnknown() {
        JsonNode job = service.awaitState(service.submit(retrying(1, httpJob("http://web_1.test/a?b|c"))), "succeeded");

        assertThat(job.at("/result/body").asText()).isEqualTo("proxied");
        assertThat(lastHead())
                .startsWith("POST http://web_1.test/a?b|c HTTP/1.1")
                .containsIgnoringCase(AUTHORIZATION)
                .containsIgnoringCase("host: web_1.test");
    }

    @Test
    void httpsIsTunnelledAndTheProxysPasswordStaysWithTheProxy() {
        service.awaitState(service.submit(retrying(1, httpJob("https://outside.test/hook"))), "succeeded");

        assertThat(lastHead()).startsWith("CONNECT outside.test:443 ").containsIgnoringCase(AUTHORIZATION);
        assertThat(secure.calls("/hook").get(0).header("Proxy-Authorization")).isNull();
    }

    @Test
    void aRefusedTunnelNamesTheProxyAndItsAnswer() {
        JsonNode job = service.awaitState(service.submit(retrying(1, httpJob("https://refused.test/"))), "failed");

        assertThat(job.get("error").asText()).contains("refused.test:443", "proxy", "403");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://denied.test/", "https://denied.test/"})
    void aNameThatResolvesHereToADeniedAddressNeverReachesTheProxy(String url) {
        JsonNode job = service.awaitState(service.submit(httpJob(url)), "failed");

        assertThat(job.get("error").asText()).contains("sluice.outbound.deny");
        assertThat(proxy.requests()).noneMatch(request -> request.target().contains("denied.test"));
    }

    @Test
    void aBadProxyStopsTheStartWithoutItsPassword() {
        Setup.Exit exit = Service.on(Store.MEMORY)
                .with("sluice.outbound.proxy", "socks5://ann:hunter2@127.0.0.1:" + proxy.port())
                .runToExit();

        assertThat(exit.code()).isNotZero();
        assertThat(exit.log()).contains("sluice.outbound.proxy").doesNotContain("hunter2", "\tat ");
    }

    private static String lastHead() {
        return proxy.requests().get(proxy.requests().size() - 1).head();
    }

    private static void relay(RawTarget.Request request) {
        if (!request.head().startsWith("CONNECT")) {
            request.reply("HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nproxied");
        } else if (!request.target().equals("outside.test:443")) {
            request.reply("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n");
        } else {
            TUNNELS.connect(secure.port(), "127.0.0.1").onSuccess(back -> {
                back.pipeTo(request.socket());
                request.socket().pipeTo(back);
                request.reply("HTTP/1.1 200 Connection established\r\n\r\n");
            });
        }
    }
}
