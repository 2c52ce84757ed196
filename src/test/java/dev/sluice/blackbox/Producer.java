package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.testkit.Host;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;

/** A submit on a bare socket: it is on the wire when the constructor returns, and it can hang up. */
final class Producer {

    private final Socket socket;

    Producer(Client service, String path, Object job) {
        String body = Json.text(job);
        String head = String.join(
                "\r\n",
                "POST " + path + " HTTP/1.1",
                "Host: 127.0.0.1:" + service.port(),
                "Content-Type: application/json",
                "Content-Length: " + body.getBytes(UTF_8).length);
        try {
            socket = new Socket(InetAddress.getLoopbackAddress(), service.port());
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.getOutputStream().write((head + "\r\n\r\n" + body).getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isAnswered() {
        return Host.unchecked(() -> socket.getInputStream().available() > 0);
    }

    int awaitStatus() {
        try (var answer = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))) {
            return Integer.parseInt(answer.readLine().split(" ", 3)[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void hangUp() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
