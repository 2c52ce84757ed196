package dev.sluice.blackbox.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.testkit.Host;
import dev.sluice.testkit.Waits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Callers with a connection each, who read nothing until they are told to. */
public final class Crowd implements AutoCloseable {
    private static final Pattern LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

    private record Caller(Socket socket, InputStream answer) {}

    private final List<Caller> callers = new ArrayList<>();
    private final Client service;

    public Crowd(Client service) {
        this.service = service;
    }

    /** Each header ends with its line's end. */
    public static String request(String methodAndTarget, String headers, Object body) {
        String json = Json.text(body);
        return methodAndTarget + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n" + headers
                + "Content-Length: " + json.length() + "\r\n\r\n" + json;
    }

    public Crowd add(int count, String request) {
        for (int i = 0; i < count; i++) {
            callers.add(Host.unchecked(() -> {
                var socket = new Socket();
                // Or the kernel would take megabytes of an answer that nobody reads.
                socket.setReceiveBufferSize(64 * 1024);
                socket.setSoTimeout(Math.toIntExact(Waits.PATIENCE.toMillis()));
                socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), service.port()));
                socket.getOutputStream().write(request.getBytes(ISO_8859_1));
                return new Caller(socket, new BufferedInputStream(socket.getInputStream(), 512));
            }));
        }
        return this;
    }

    /** The statuses of those whose answer has begun. */
    public List<Integer> statuses() {
        return callers.stream()
                .map(Caller::answer)
                .filter(answer -> Host.unchecked(answer::available) > 0)
                .map(Crowd::status)
                .toList();
    }

    /** All read their answers together. It fails if one is cut off. */
    public List<Integer> readAll() {
        return callers.stream()
                .map(caller ->
                        CompletableFuture.supplyAsync(() -> read(caller.answer()), task -> new Thread(task).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }

    @Override
    public void close() {
        callers.forEach(caller -> Host.unchecked(() -> {
            caller.socket().close();
            return caller;
        }));
    }

    private static int status(InputStream answer) {
        return Host.unchecked(() -> {
            answer.mark(12);
            String start = new String(answer.readNBytes(12), ISO_8859_1);
            answer.reset();
            return Integer.parseInt(start.substring(9));
        });
    }

    private static int read(InputStream answer) {
        int status = status(answer);
        return Host.unchecked(() -> {
            Matcher length = LENGTH.matcher(upTo("\r\n\r\n", answer));
            if (length.find()) {
                answer.skipNBytes(Long.parseLong(length.group(1)));
                return status;
            }
            int chunk;
            do {
                chunk = Integer.parseInt(upTo("\r\n", answer).trim(), 16);
                answer.skipNBytes(chunk + 2L);
            } while (chunk > 0);
            return status;
        });
    }

    private static String upTo(String end, InputStream answer) throws IOException {
        var text = new StringBuilder();
        while (text.indexOf(end) < 0) {
            text.append((char) answer.readNBytes(1)[0]);
        }
        return text.toString();
    }
}
