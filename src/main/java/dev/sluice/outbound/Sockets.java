package dev.sluice.outbound;

import static java.util.Objects.requireNonNull;

import dev.sluice.settings.Descriptors;
import io.netty.channel.Channel;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import jakarta.inject.Singleton;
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

    private final AtomicInteger open = new AtomicInteger();
    private final int mostCalls;
    private final int mostIdle;

    // Guarded by this.
    private final Map<Promise<Void>, Context> waiting = new LinkedHashMap<>();
    private int calls;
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

    /** Others than calls, such as the API's clients, have used up the rest. */
    synchronized void ranOut() {
        warn("Out of file descriptors (Too many open files): calls fail, and are retried");
    }

    private void warn(String problem) {
        long now = System.nanoTime();
        if (now - warnedAt >= WARN_EVERY) {
            warnedAt = now;
            LOG.warnf("%s; %s", problem, ADVICE);
        }
    }
}
