package dev.sluice.api;

import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.util.Attribute;
import io.netty.util.AttributeKey;
import io.netty.util.concurrent.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.HashMap;
import java.util.Map;

/** Tells when an answer has left the process. Vert.x ends a request as soon as its answer is queued. */
final class Departures extends Http2ConnectionAdapter {
    private static final AttributeKey<Departures> OF_CONNECTION = AttributeKey.valueOf("sluice.departures");

    /** Touched by the connection's event loop alone. */
    private final Map<Integer, ChannelPromise> byStream = new HashMap<>();

    private Departures() {}

    /** Completes, well or not, once the answer that has been ended is sent or dropped. */
    static Future<Void> of(HttpServerRequest request) {
        ConnectionBase socket = (ConnectionBase) request.connection();
        ChannelPromise left = socket.channel().newPromise();
        if (socket.channelHandlerContext().handler() instanceof Http2ConnectionHandler http2) {
            socket.channel().eventLoop().execute(() -> whenClosed(http2.connection(), request.streamId(), left));
        } else {
            // An empty write behind the answer.
            socket.flush(left);
        }
        return left;
    }

    @Override
    public void onStreamClosed(Http2Stream stream) {
        ChannelPromise left = byStream.remove(stream.id());
        if (left != null) {
            left.trySuccess();
        }
    }

    /** HTTP/2 queues each stream's bytes by themselves, and closes the stream once the last is written. */
    private static void whenClosed(Http2Connection connection, int stream, ChannelPromise left) {
        if (connection.stream(stream) == null) {
            left.trySuccess();
            return;
        }
        Attribute<Departures> known = left.channel().attr(OF_CONNECTION);
        if (known.get() == null) {
            known.set(new Departures());
            connection.addListener(known.get());
        }
        known.get().byStream.put(stream, left);
    }
}
