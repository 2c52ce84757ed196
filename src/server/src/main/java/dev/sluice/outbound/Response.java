package dev.sluice.outbound;

import static io.vertx.core.http.HttpHeaders.CONTENT_ENCODING;
import static io.vertx.core.http.HttpHeaders.TRANSFER_ENCODING;

import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.buffer.impl.BufferImpl;
import io.vertx.core.http.HttpClientResponse;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A response whose headers have arrived, and whose body is about to stream past. Confined to one event loop. */
final class Response {
    private final ResponseHead head;
    private final HttpClientResponse wire;
    private Consumer<byte[]> chunks = unwanted -> {};

    Response(ResponseHead head, HttpClientResponse wire) {
        this.head = head;
        this.wire = wire;
        wire.handler(this::take);
    }

    int status() {
        return head.status();
    }

    /** By lower-case name. */
    MultiMap headers() {
        return head.headers();
    }

    @Nullable
    String header(CharSequence name) {
        return head.headers().get(name);
    }

    /** The body's length, or a negative number if it is not declared. */
    long length() {
        return head.bodyLength();
    }

    /** How the body is compressed, in the order in which to undo it. */
    List<Coding> codings() {
        return Coding.of(head.tokens(CONTENT_ENCODING), head.tokens(TRANSFER_ENCODING));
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
