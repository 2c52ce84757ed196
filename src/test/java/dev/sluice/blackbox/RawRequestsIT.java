package dev.sluice.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.testkit.Store;
import dev.sluice.testkit.Waits;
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

    /** Some bytes of these letters are control characters in Latin-1, and those of Å and à are spaces there. */
    @ParameterizedTest
    @ValueSource(strings = {"größe", "café", "注文-7", "🙂", "Å", "à", "\"größe 2\""})
    void idempotencyKeyMayHoldAnyLetter(String key) throws IOException {
        String first = submitWithKey(key);

        assertThat(first).startsWith("HTTP/1.1 202");
        assertThat(location(submitWithKey(key))).isEqualTo(location(first));
        assertThat(location(submitWithKey("ß" + key))).isNotEqualTo(location(first));
    }

    @Test
    void idempotencyKeyIsMeasuredInCharacters() throws IOException {
        assertThat(submitWithKey("é".repeat(256))).startsWith("HTTP/1.1 202");
        assertThat(submitWithKey("é".repeat(257))).startsWith("HTTP/1.1 400").contains("256 characters");
    }

    private String submitWithKey(String key) throws IOException {
        return send("POST /v1/reports", "Idempotency-Key: " + key + "\r\nContent-Length: 4", "n\n1\n");
    }

    private static String location(String answer) {
        return answer.lines()
                .filter(line -> line.regionMatches(true, 0, "Location:", 0, 9))
                .findFirst()
                .orElseThrow();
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
