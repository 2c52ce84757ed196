package dev.sluice.outbound;

import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.buffer.impl.BufferImpl;
import io.vertx.core.http.HttpClientResponse;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A response whose headers have arrived, and whose body is about to stream past. Confined to one event loop. */
final class Response {
    private final HttpClientResponse wire;
    private Consumer<byte[]> chunks = unwanted -> {};

    Response(HttpClientResponse wire) {
        this.wire = wire;
        wire.handler(this::take);
    }

    int status() {
        return wire.statusCode();
    }

    MultiMap headers() {
        return wire.headers();
    }

    @Nullable
    String header(CharSequence name) {
        return wire.getHeader(name);
    }

    /** Hands over each chunk of the body as it comes. The future completes at the body's end. */
    Future<Void> stream(Consumer<byte[]> to) {
        chunks = to;
        return wire.end();
    }

    /** Holds back further chunks, and in time the sender, until {@code done} has succeeded. */
    void pauseUntil(Future<?> done) {
        wire.pause();
        done.onSuccess(result -> wire.resume());
    }

    /** The REST client collects every chunk after us, without a bound. It finds each one empty. */
    private void take(Buffer chunk) {
        byte[] data = chunk.getBytes();
        ((BufferImpl) chunk).byteBuf().clear();
        chunks.accept(data);
    }
}
