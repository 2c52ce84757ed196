package dev.sluice.blackbox.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.testkit.Host;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import io.vertx.core.parsetools.RecordParser;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A loopback server that answers requests without bodies in whatever bytes a test likes. Each char is one byte. */
public final class RawTarget implements AutoCloseable {

    /** A request line with its headers, and the connection that they came on. */
    public record Request(String head, NetSocket socket) {
        public String target() {
            return head.split(" ", -1)[1];
        }

        public void reply(String bytes) {
            socket.write(Buffer.buffer(bytes.getBytes(ISO_8859_1)));
        }
    }

    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final AtomicInteger open = new AtomicInteger();
    private final NetServer server;

    public RawTarget(Consumer<Request> answer) {
        server = Target.VERTX.createNetServer().connectHandler(socket -> {
            open.incrementAndGet();
            socket.closeHandler(closed -> open.decrementAndGet()).exceptionHandler(callerHungUp -> {});
            socket.handler(RecordParser.newDelimited("\r\n\r\n", head -> {
                var request = new Request(head.toString(ISO_8859_1), socket);
                requests.add(request);
                answer.accept(request);
            }));
        });
        Target.join(server.listen(Host.freePort(), "127.0.0.1"));
    }

    public int port() {
        return server.actualPort();
    }

    public String url(String path) {
        return "http://127.0.0.1:" + port() + path;
    }

    public List<Request> requests() {
        return List.copyOf(requests);
    }

    /** How many connections have carried a request. */
    public long connections() {
        return requests.stream().map(Request::socket).distinct().count();
    }

    public int openConnections() {
        return open.get();
    }

    @Override
    public void close() {
        Target.join(server.close());
    }
}
