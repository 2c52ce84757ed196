package dev.sluice.outbound;

import static java.util.Objects.requireNonNull;

import dev.sluice.quarkus.Descriptors;
import io.netty.channel.Channel;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jboss.logging.Logger;

/** Keeps calls and idle connections within their share of the file descriptors. Further calls wait their turn. */
@Singleton
class Sockets {
    static final String ADVICE = "raise the limit on open files (ulimit -n, or LimitNOFILE)";

    private static final Logger LOG = Logger.getLogger(Sockets.class);
    private static final long WARN_EVERY = TimeUnit.MINUTES.toNanos(1);

    /** The JDK remembers it for 10 seconds, and {@link NameResolver} for one more. */
    private static final long FAILED_LOOK_UP_KEPT = TimeUnit.SECONDS.toNanos(12);

    private final AtomicInteger open = new AtomicInteger();
    private final int mostCalls;
    private final int mostIdle;

    // Guarded by this.
    private final Map<Promise<Void>, Context> waiting = new LinkedHashMap<>();
    private int calls;
    private long ranOutAt = System.nanoTime() - FAILED_LOOK_UP_KEPT;
    private long warnedAt = System.nanoTime() - WARN_EVERY;

    Sockets(Descriptors descriptors) {
        mostCalls = descriptors.forCalls();
        mostIdle = descriptors.forIdleConnections();
    }

    /** The turn completes on {@code loop} when the call may start. Each call must {@link #leave}. */
    synchronized Promise<Void> enter(Context loop) {
        Promise<Void> turn = Promise.promise();
        if (calls < mostCalls) {
            calls++;
            turn.complete();
        } else {
            waiting.put(turn, loop);
        }
        if (calls == mostCalls) {
            warn("Running out of file descriptors: " + mostCalls + " calls are in flight, and more must wait");
        }
        return turn;
    }

    /** Gives up the call's socket, or its place in the line. */
    synchronized void leave(Promise<Void> turn) {
        if (waiting.isEmpty()) {
            calls--;
        } else if (waiting.remove(turn) == null) {
            Promise<Void> next = waiting.keySet().iterator().next();
            requireNonNull(waiting.remove(next)).runOnContext(now -> next.tryComplete());
        }
    }

    void count(Channel connection) {
        open.incrementAndGet();
        connection.closeFuture().addListener(closed -> open.decrementAndGet());
    }

    /** Whether a connection whose call is ending may stay open for another. */
    synchronized boolean mayIdle() {
        return open.get() - calls < mostIdle;
    }

    /** Whether a call failed because no descriptor was left. A look-up that lacks one only says that it found nothing. */
    synchronized boolean ranOut(Throwable failure) {
        boolean unknownHost = Failures.isUnknownHost(failure);
        if (Failures.isShortage(failure) || (unknownHost && !hasOneToSpare())) {
            ranOutAt = System.nanoTime();
            warn("Out of file descriptors (Too many open files): jobs are handed back");
            return true;
        }
        return unknownHost && System.nanoTime() - ranOutAt < FAILED_LOOK_UP_KEPT;
    }

    private static boolean hasOneToSpare() {
        try {
            SocketChannel.open().close();
            return true;
        } catch (IOException none) {
            return false;
        }
    }

    private void warn(String problem) {
        long now = System.nanoTime();
        if (now - warnedAt >= WARN_EVERY) {
            warnedAt = now;
            LOG.warnf("%s; %s", problem, ADVICE);
        }
    }
}
