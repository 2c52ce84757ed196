package dev.sluice.outbound;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the responses of one connection, in place of Netty's decoder, which cannot be made to take all that curl takes.
 * It passes on exactly one response for each request, and closes the connection unless that one ended cleanly, so no
 * job is given another's answer. Vert.x gets only the status, the body and the time to keep the connection; the headers
 * go to the {@link ResponseHead}. Confined to the connection's event loop, but for {@link #expect}.
 */
final class ResponseDecoder extends ByteToMessageDecoder {
    /** As curl's limit. */
    private static final int LINE_BYTES = 100 * 1024;

    private static final Pattern CHUNK_SIZE = Pattern.compile("\\s*+0*(\\p{XDigit}{1,15})(?!\\p{XDigit})");

    private enum Part {
        HEAD,
        BODY,
        BODY_UNTIL_CLOSE,
        CHUNK_SIZE,
        CHUNK,
        CHUNK_END,
        TRAILERS
    }

    private final HttpConnection connection;
    private final Sockets sockets;

    /** Null while no response is due. */
    private volatile @Nullable ResponseHead expected;

    private Part part = Part.HEAD;
    private long remaining;
    private boolean reusable;

    private ResponseDecoder(HttpConnection connection, Sockets sockets) {
        this.connection = connection;
        this.sockets = sockets;
    }

    /** The connection's decoder, which is put in place at its first request. */
    static ResponseDecoder of(HttpConnection connection, Sockets sockets) {
        ChannelPipeline pipeline = ((ConnectionBase) connection).channel().pipeline();
        ResponseDecoder decoder = pipeline.get(ResponseDecoder.class);
        if (decoder == null) {
            decoder = new ResponseDecoder(connection, sockets);
            // Failures reach the job through its request. Without a handler Vert.x would log them as well.
            connection.exceptionHandler(reported -> {});
            pipeline.replace(HttpClientCodec.class, "decoder", decoder);
            pipeline.addAfter("decoder", "encoder", new HttpRequestEncoder());
            sockets.count(pipeline.channel());
        }
        return decoder;
    }

    /** To be called before each request is written. */
    void expect(ResponseHead head) {
        expected = head;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        ResponseHead head = expected;
        if (head == null) {
            in.skipBytes(in.readableBytes());
            connection.close();
            return;
        }
        try {
            if (read(head, in, out)) {
                // A channel that is not writable has yet to send much of the request.
                end(reusable && !in.isReadable() && context.channel().isWritable() && sockets.mayIdle(), out);
            }
        } catch (UnreadableResponse mistake) {
            expected = null;
            in.skipBytes(in.readableBytes());
            throw mistake;
        }
    }

    /** The server has closed. That ends a head without its blank line, a body without a length, and the trailers. */
    @Override
    protected void decodeLast(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        ResponseHead head = expected;
        if (head == null) {
            return;
        }
        boolean empty = part == Part.HEAD && head.status() >= 200 && !in.isReadable() && readHead(head, "", out);
        if (empty || part == Part.BODY_UNTIL_CLOSE || part == Part.TRAILERS) {
            end(false, out);
        }
    }

    /** Reads a line or a piece of the body, and says whether the response has ended. */
    private boolean read(ResponseHead head, ByteBuf in, List<Object> out) {
        if (part == Part.BODY || part == Part.BODY_UNTIL_CLOSE || part == Part.CHUNK) {
            return readBody(in, out);
        }
        String line = line(in);
        if (line == null) {
            if (head.status() == 0) {
                refuseOtherProtocols(in);
            }
            return false;
        }
        return part == Part.HEAD ? readHead(head, line, out) : readChunkFraming(line);
    }

    private boolean readHead(ResponseHead head, String line, List<Object> out) {
        if (!head.add(line)) {
            return false;
        }
        long length = head.bodyLength();
        int idleSeconds = head.idleSeconds();
        reusable = idleSeconds > 0;
        remaining = length == ResponseHead.UNTIL_CLOSE ? Long.MAX_VALUE : length;
        part = length >= 0 ? Part.BODY : length == ResponseHead.CHUNKED ? Part.CHUNK_SIZE : Part.BODY_UNTIL_CLOSE;
        HttpResponse response =
                new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(head.status()));
        response.headers().set(HttpHeaders.KEEP_ALIVE, "timeout=" + idleSeconds);
        out.add(response);
        return length == 0;
    }

    private boolean readBody(ByteBuf in, List<Object> out) {
        int length = (int) Math.min(remaining, in.readableBytes());
        out.add(new DefaultHttpContent(in.readRetainedSlice(length)));
        remaining -= length;
        if (remaining == 0 && part == Part.CHUNK) {
            part = Part.CHUNK_END;
        }
        return remaining == 0 && part == Part.BODY;
    }

    private boolean readChunkFraming(String line) {
        if (part == Part.TRAILERS) {
            return line.isEmpty();
        } else if (part == Part.CHUNK_END) {
            if (!line.isEmpty()) {
                throw new UnreadableResponse("a chunk of its body is longer than it says");
            }
            part = Part.CHUNK_SIZE;
            return false;
        }
        Matcher size = CHUNK_SIZE.matcher(line);
        if (!size.lookingAt()) {
            throw UnreadableResponse.quoting("a chunk of its body starts with no size", line);
        }
        remaining = Long.parseLong(size.group(1), 16);
        part = remaining == 0 ? Part.TRAILERS : Part.CHUNK;
        return false;
    }

    /** Closing takes the connection out of the pool at once, before the end of the response would hand it on. */
    private void end(boolean keep, List<Object> out) {
        expected = null;
        part = Part.HEAD;
        if (!keep) {
            connection.close();
        }
        out.add(LastHttpContent.EMPTY_LAST_CONTENT);
    }

    /** The next line without its LF or CRLF, or null until it has all come. */
    private static @Nullable String line(ByteBuf in) {
        int length = in.bytesBefore((byte) '\n');
        if ((length < 0 ? in.readableBytes() : length) > LINE_BYTES) {
            throw new UnreadableResponse("one of its lines is longer than " + LINE_BYTES / 1024 + " KiB");
        } else if (length < 0) {
            return null;
        }
        int start = in.readerIndex();
        boolean crlf = length > 0 && in.getByte(start + length - 1) == '\r';
        String line = in.toString(start, crlf ? length - 1 : length, ISO_8859_1);
        in.skipBytes(length + 1);
        return line;
    }

    /** They may never send a line break. */
    private static void refuseOtherProtocols(ByteBuf in) {
        String start = in.toString(ISO_8859_1).stripLeading();
        if (!start.regionMatches(true, 0, "HTTP/", 0, Math.min(start.length(), 5))) {
            throw UnreadableResponse.quoting("it starts with no HTTP status line", start);
        }
    }
}
