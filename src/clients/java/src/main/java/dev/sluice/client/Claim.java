package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A job that this worker holds, from the claim until its outcome is settled. */
final class Claim {

    record Progress(long done, long total) {

        void addTo(ObjectNode item) {
            item.putObject("progress").put("done", done).put("total", total);
        }
    }

    /** The claim that a thread works for. The threads that a handler starts inherit it. */
    private static final ThreadLocal<Claim> CURRENT = new InheritableThreadLocal<>();

    /** How long a handler has to unwind by itself, through its finally blocks, once its outcome is decided. */
    private static final Duration UNWIND = Duration.ofSeconds(1);

    final String token;
    final JsonNode item;
    final long sinceNanos = System.nanoTime();
    final JobLog log = new JobLog();

    /** It has an outcome, which carries its lines. */
    volatile boolean settling;

    /** Written by the handler. */
    volatile @Nullable Progress progress;

    /** The progress that Sluice has. This and the next are for the heartbeats. */
    volatile @Nullable Progress reported;

    /** A waiting heartbeat covers it. */
    volatile boolean watched;

    /** Why its handler will give no outcome, such as that it exits the JVM. */
    volatile @Nullable Throwable crash;

    /** Where its handler was when Sluice said that it had timed out or lost its lease. */
    volatile @Nullable Throwable overdue;

    private final CompletableFuture<Boolean> handlerEnded = new CompletableFuture<>();

    // All guarded by this.
    private @Nullable Thread handler;
    private boolean cancelled;
    private boolean dropped;
    private @Nullable Outcome decided;

    /** When it was last dropped or decided. */
    private long overNanos;

    Claim(JsonNode item) {
        this.token = item.path("claim").asText();
        this.item = item;
    }

    /** The claim whose handler is, or has started, this thread. Null if that handler has ended. */
    static @Nullable Claim current() {
        Claim claim = CURRENT.get();
        return claim != null && claim.running() ? claim : null;
    }

    String id() {
        return item.path("id").asText();
    }

    String type() {
        return item.path("type").asText();
    }

    /** Gives whether the handler is still to be run, on this thread. */
    synchronized boolean begin() {
        handler = Thread.currentThread();
        CURRENT.set(this);
        Mdc.swap(id());
        return !cancelled;
    }

    /** Lets go of the thread, so that no interrupt meant for this job reaches the next. */
    synchronized void end() {
        handler = null;
        CURRENT.remove();
        handlerEnded.complete(true);
        Mdc.swap(null);
    }

    /**
     * Fixes the outcome, whatever the handler does next. One that stays is told to give up, since it may be waiting for
     * a branch that has ended without a word.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // It is only a timer, which the handler's end stops.
    synchronized void decide(Outcome outcome) {
        if (decided == null) {
            decided = outcome;
            overNanos = System.nanoTime();
            handlerEnded.orTimeout(UNWIND.toMillis(), TimeUnit.MILLISECONDS).exceptionally(late -> {
                cancel();
                return false;
            });
        }
    }

    synchronized Optional<Outcome> decided() {
        return Optional.ofNullable(decided);
    }

    synchronized void cancel() {
        if (!cancelled) {
            cancelled = true;
            interrupt();
        }
    }

    synchronized void interrupt() {
        if (handler != null) {
            handler.interrupt();
        }
    }

    synchronized boolean cancelled() {
        return cancelled;
    }

    /** Sluice has said that it is cancelled, timed out or lost. */
    synchronized void drop(boolean lost) {
        if (!dropped) {
            overdue = lost && handler != null ? whereabouts("It was here") : null;
            dropped = true;
            overNanos = System.nanoTime();
            cancel();
        }
    }

    synchronized boolean dropped() {
        return dropped;
    }

    synchronized boolean overFor(Duration time) {
        return (dropped || decided != null) && System.nanoTime() - overNanos >= time.toNanos();
    }

    /** Where the handler is now, as an exception that a log can show. */
    synchronized Throwable whereabouts(String message) {
        var where = new Throwable(message);
        where.setStackTrace(handler == null ? new StackTraceElement[0] : handler.getStackTrace());
        return where;
    }

    @Override
    public String toString() {
        return type() + " job " + id();
    }

    private synchronized boolean running() {
        return handler != null;
    }
}
