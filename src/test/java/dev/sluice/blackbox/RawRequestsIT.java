package dev.sluice.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Store;
import dev.sluice.blackbox.harness.Waits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that curl sends as they are typed, and that Java's own client would refuse or mend. */
class RawRequestsIT {

    private final Client service = Shared.service(Store.MEMORY);

    @ParameterizedTest
    @ValueSource(strings = {"/v1/jobs/%zz", "/v1/jobs?key=50%", "/v1/jobs/x?wait=%", "/jobs?key=50%", "/%"})
    void strayPercentSignIsAProblem(String target) throws IOException {
        assertThat(send("GET " + target, "Content-Length: 0", ""))
                .startsWith("HTTP/1.1 400")
                .contains("application/problem+json", "percent");
    }

    @Test
    void queryMayHoldUnescapedLettersAndPunctuation() throws IOException {
        String csv = "Région|Größe[m]\nNord|2\nNord|3\n";
        String query = "groupBy=Région&metrics=sum:Größe[m]&separator=|&wait=1m";

        assertThat(send("POST /v1/reports?" + query, "Content-Length: " + csv.getBytes(UTF_8).length, csv))
                .contains("{\"group\":{\"Région\":\"Nord\"},\"metrics\":{\"sum:Größe[m]\":5}}");
    }

    @Test
    void bodyOfUnknownLengthIsRefusedOncePastItsLimit() throws IOException {
        String oneByteTooMany = "100001\r\n" + " ".repeat(0x100001) + "\r\n0\r\n\r\n";

        assertThat(send("POST /v1/jobs", "Transfer-Encoding: chunked", oneByteTooMany))
                .startsWith("HTTP/1.1 413")
                .contains("application/problem+json", "1 MiB");
    }

    private String send(String methodAndTarget, String framing, String body) throws IOException {
        String request =
                methodAndTarget + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" + framing + "\r\n\r\n" + body;
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), service.port())) {
            socket.setSoTimeout(Math.toIntExact(Waits.PATIENCE.toMillis()));
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
