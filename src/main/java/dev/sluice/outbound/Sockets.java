package dev.sluice.outbound;

import static java.util.Objects.requireNonNull;

import com.sun.management.UnixOperatingSystemMXBean;
import io.netty.channel.Channel;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import jakarta.inject.Singleton;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jboss.logging.Logger;

/**
 * Keeps calls from using up the process's file descriptors, which the store, the API and the class loader need too.
 * Calls in flight may take five eighths of those that are free at the start, and idle connections an eighth. Further
 * calls wait their turn.
 */
@Singleton
class Sockets {
    static final String ADVICE = "raise the limit on open files (ulimit -n, or LimitNOFILE)";

    private static final Logger LOG = Logger.getLogger(Sockets.class);
    private static final long WARN_EVERY = TimeUnit.MINUTES.toNanos(1);

    private final AtomicInteger open = new AtomicInteger();
    private final long mostCalls;
    private final long mostIdle;

    // Guarded by this.
    private final Map<Promise<Void>, Context> waiting = new LinkedHashMap<>();
    private int calls;
    private long warnedAt = System.nanoTime() - WARN_EVERY;

    Sockets() {
        long free = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                ? system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount()
                : -1;
        mostIdle = free < 0 ? Integer.MAX_VALUE : Math.max(1, free / 8);
        mostCalls = mostIdle * 5;
    }

    /** The turn completes on {@code loop} when the call may start. Each call must {@link #leave}. */
    synchronized Promise<Void> enter(Context loop) {
        Promise<Void> turn = Promise.promise();
        if (calls < mostCalls) {
            calls++;
            turn.complete();
        } else {
            waiting.put(turn, loop);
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
