package dev.sluice.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.budget.Budget;
import dev.sluice.job.json.Json;
import dev.sluice.quarkus.Descriptors;
import dev.sluice.service.LogLimit;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.nio.AbstractNioChannel;
import io.quarkus.vertx.http.HttpServerStart;
import io.quarkus.vertx.http.HttpsServerStart;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.inject.Singleton;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * Keeps callers' connections within their share of the descriptors and the heap. When that is used up, it accepts no
 * more until it has closed the one that has been idle longest. Quarkus's own limit would close the newest, a probe's too.
 */
@Singleton
class Connections {
    private static final Logger LOG = Logger.getLogger(Connections.class);

    /** Long enough for a new connection to send its request. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final int BYTES_EACH = 3500;

    /** The most that a byte of a head can cost once it is parsed, as with thousands of tiny headers. */
    private static final int BYTES_A_HEAD_BYTE = 32;

    /** Those that are being closed still take heap, so no more are accepted past this many. */
    private static final int MOST_CLOSING = 256;

    private final LogLimit log = new LogLimit();
    private final HeadPace pace = new HeadPace();
    private final Listeners listeners = new Listeners();
    private final Budget budget;
    private final int most;

    // Guarded by this, as are the fields of each connection.

    private final Set<Connection> idle = new LinkedHashSet<>();
    private int open;
    private int closing;
    private long idleBytes;
    private boolean crowded;
    private boolean lookPlanned;

    Connections(Budget budget, Descriptors descriptors) {
        this.budget = budget;
        most = descriptors.forCallers();
    }

    void watch(@ObservesAsync HttpServerStart listening, Vertx vertx) {
        listeners.intercept(vertx, Acceptor::new);
    }

    void watchTls(@ObservesAsync HttpsServerStart listening, Vertx vertx) {
        listeners.intercept(vertx, Acceptor::new);
    }

    /** One that came before the listening socket was watched is counted from its first request. */
    Connection of(Channel channel) {
        Connection known = channel.pipeline().get(Connection.class);
        return known != null ? known : new Connection(channel).adopt();
    }

    /** Whether callers should be asked not to keep their connections. */
    synchronized boolean areScarce() {
        return open >= most - most / 64 - 2;
    }

    private boolean isOverLimit() {
        return open - closing >= most || idleBytes > budget.forIdleConnections();
    }

    private synchronized void makeRoom() {
        long now = System.nanoTime();
        while (isOverLimit() && closeOldestIdle(now)) {
            if (log.allows("idle connections")) {
                LOG.warnf(
                        "%d connections are open, so idle ones are closed; for more, raise ulimit -n or the heap",
                        open);
            }
        }
        if (crowded != (open >= most || closing > MOST_CLOSING || isOverLimit())) {
            crowded = !crowded;
            listeners.pause(crowded);
        }
        if (crowded && !lookPlanned) {
            lookPlanned = listeners.schedule(this::lookAgain, GRACE_NANOS / 4);
        }
    }

    private synchronized void lookAgain() {
        lookPlanned = false;
        makeRoom();
    }

    private synchronized boolean closeOldestIdle(long now) {
        Connection oldest = idle.isEmpty() ? null : idle.iterator().next();
        if (oldest == null || now - oldest.idleSince < GRACE_NANOS) {
            return false;
        }
        oldest.leaveIdle();
        oldest.markClosing(true);
        oldest.channel.eventLoop().execute(oldest::dismiss);
        return true;
    }

    private final class Acceptor extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext listener, Object accepted) {
            Connection connection = new Connection((Channel) accepted);
            connection.channel.pipeline().addFirst(connection);
            pace.apply(connection.channel, connection::putOff);
            listener.fireChannelRead(accepted);
            connection.count();
        }

        /** Something else has taken the descriptors, or their limit was lowered. */
        @Override
        public void exceptionCaught(ChannelHandlerContext listener, Throwable failure) {
            long now = System.nanoTime();
            boolean freed = false;
            while (closeOldestIdle(now)) {
                freed = true;
            }
            if (!freed) {
                listener.fireExceptionCaught(failure);
            }
        }
    }

    /** It is idle unless a request is under way, from its whole head until its answer has left. */
    final class Connection extends ChannelInboundHandlerAdapter {
        private final Channel channel;
        private boolean counted;
        private boolean isClosing;
        private boolean used;
        private int requests;
        private long idleSince;
        private long partOfHead;
        private long longestHead;

        private Connection(Channel channel) {
            this.channel = channel;
        }

        /** Gives what the connection costs, which is the request's to hold. */
        long begin(long headBytes) {
            synchronized (Connections.this) {
                leaveIdle();
                markClosing(false);
                used = true;
                requests++;
                partOfHead = 0;
                longestHead = Math.max(longestHead, headBytes);
                return bytes();
            }
        }

        void end() {
            synchronized (Connections.this) {
                requests--;
                enterIdle();
            }
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object read) {
            synchronized (Connections.this) {
                if (read instanceof ByteBuf bytes && requests == 0) {
                    pace.read(channel, bytes.readableBytes());
                    long before = bytes();
                    // The rest of a refused body passes here too, and is not kept.
                    partOfHead = Math.min(partOfHead + bytes.readableBytes(), 24 * 1024);
                    idleBytes += idle.contains(this) ? bytes() - before : 0;
                }
            }
            context.fireChannelRead(read);
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            context.fireChannelReadComplete();
            makeRoom();
        }

        /** It has something to say, so it is not the one to close. */
        private boolean putOff() {
            synchronized (Connections.this) {
                if (requests == 0 && partOfHead == 0) {
                    leaveIdle();
                    markClosing(false);
                    enterIdle();
                }
                return requests == 0;
            }
        }

        private void markClosing(boolean now) {
            closing += Boolean.compare(now, isClosing);
            isClosing = now;
        }

        private Connection adopt() {
            channel.pipeline().addFirst(this);
            count();
            return this;
        }

        @SuppressWarnings("FutureReturnValueIgnored") // It only tidies up.
        private void count() {
            synchronized (Connections.this) {
                counted = true;
                open++;
                enterIdle();
            }
            channel.closeFuture().addListener(closed -> forget());
        }

        private void forget() {
            synchronized (Connections.this) {
                leaveIdle();
                markClosing(false);
                counted = false;
                open--;
                makeRoom();
            }
        }

        private void enterIdle() {
            if (counted && requests == 0 && idle.add(this)) {
                idleSince = System.nanoTime();
                idleBytes += bytes();
            }
            makeRoom();
        }

        private void leaveIdle() {
            idleBytes -= idle.remove(this) ? bytes() : 0;
        }

        /** The decoder keeps a buffer that has grown to the longest line. */
        private long bytes() {
            return BYTES_EACH + 2 * longestHead + BYTES_A_HEAD_BYTE * partOfHead;
        }

        /** Clients expect a connection that they have kept to be closed, but not a new one. */
        @SuppressWarnings("FutureReturnValueIgnored") // It is closed either way.
        private void dismiss() {
            // If the event loop is behind, a request may have come that it has not seen.
            if (channel.isActive() && channel.unsafe() instanceof AbstractNioChannel.NioUnsafe socket) {
                socket.read();
            }
            synchronized (Connections.this) {
                if (!isClosing) {
                    return;
                }
                if (!used) {
                    channel.pipeline().context(this).writeAndFlush(Unpooled.copiedBuffer(refusal(), UTF_8));
                }
            }
            channel.close();
        }

        private static String refusal() {
            String body = Json.write(Problem.of(429, "too many connections are open, and this one sent no request"))
                    .toString();
            return "HTTP/1.1 429 Too Many Requests\r\nContent-Type: " + Problem.MEDIA_TYPE
                    + "\r\nRetry-After: 1\r\nConnection: close\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
        }
    }
}
