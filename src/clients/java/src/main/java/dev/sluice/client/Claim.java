package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** A job that this worker holds, from the claim until its outcome is settled. */
final class Claim {

    record Progress(long done, long total) {

        void addTo(ObjectNode item) {
            item.putObject("progress").put("done", done).put("total", total);
        }
    }

    final String token;
    final JsonNode item;
    final long sinceNanos = System.nanoTime();

    /** Written by the handler. */
    volatile @Nullable Progress progress;

    /** The progress that Sluice has. This and the next two are for the heartbeats. */
    volatile @Nullable Progress reported;

    /** A waiting heartbeat covers it. */
    volatile boolean watched;

    /** Sluice has said that it is cancelled or lost. */
    volatile boolean dropped;

    // All guarded by this.
    private @Nullable Thread handler;
    private boolean cancelled;
    private boolean finished;

    Claim(JsonNode item) {
        this.token = item.path("claim").asText();
        this.item = item;
    }

    /** Gives whether the handler is still to be run, on this thread. */
    synchronized boolean begin() {
        handler = Thread.currentThread();
        return !cancelled;
    }

    /** True for the first caller alone: the handler's thread, or a worker that has stopped waiting for it. */
    synchronized boolean finish() {
        boolean first = !finished;
        finished = true;
        handler = null;
        return first;
    }

    synchronized void cancel() {
        if (!cancelled && handler != null) {
            handler.interrupt();
        }
        cancelled = true;
    }

    synchronized boolean cancelled() {
        return cancelled;
    }
}
