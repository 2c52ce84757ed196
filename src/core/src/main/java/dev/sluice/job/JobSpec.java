package dev.sluice.job;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a job that is fixed when it is submitted.
 *
 * @param bytes about what it takes of the heap to run, so that memory can be budgeted without loading it
 */
public record JobSpec(
        String type,

        String queue,
        @Nullable String key,
        Duration timeout,
        RetryPolicy retry,
        @Nullable Callback callback,
        @Nullable String traceparent,
        int bytes,
        JobOptions options) {

    /** What stands for the key of a job that has none. No real key is empty. */
    public static final String KEYLESS = "";

    /** Follows a host in the key of its callbacks, in a queue with an order. Such a key has none. */
    public static final String CALLBACKS = " (callbacks)";

    /** About the size of those of its parts that can be long. */
    public int textBytes() {
        int length = Callback.length(callback)
                + Long.BYTES
                        * (options.next().size() + options.parents().joiners().size());
        if (options.labels().isEmpty()) {
            return length;
        }
        for (Map.Entry<String, String> label : options.labels().entrySet()) {
            length += label.getKey().length() + label.getValue().length();
        }
        return length;
    }

    public String keyOrNone() {
        return key == null ? KEYLESS : key;
    }

    public JobSpec in(String otherQueue) {
        return new JobSpec(type, otherQueue, key, timeout, retry, callback, traceparent, bytes, options);
    }

    public JobSpec withKey(String other) {
        return new JobSpec(type, queue, other, timeout, retry, callback, traceparent, bytes, options);
    }

    public JobSpec with(JobOptions others) {
        return new JobSpec(type, queue, key, timeout, retry, callback, traceparent, bytes, others);
    }

    /** The trace that it was submitted in. */
    public @Nullable Trace trace() {
        return traceparent == null ? null : new Trace(traceparent, options.tracestate());
    }

    public JobSpec in(@Nullable Trace trace) {
        return new JobSpec(
                type,
                queue,
                key,
                timeout,
                retry,
                callback,
                trace == null ? null : trace.traceparent(),
                bytes,
                options.withTracestate(trace == null ? null : trace.tracestate()));
    }

    /** For another input. */
    public JobSpec resized(@Nullable String otherKey, int size) {
        return new JobSpec(type, queue, otherKey, timeout, retry, callback, traceparent, size, options);
    }

    /** What a copy takes over: all that its submit asked for, but for its times and its place in a workflow. */
    public JobSpec copied() {
        return in((Trace) null)
                .with(new JobOptions(options.priority(), options.unique(), null, options.labels(), null));
    }

    /** Its time-out and retries, which leave nothing to its type. */
    public Policy policy() {
        return new Policy(timeout, retry.attempts(), retry.backoff(), retry.maxBackoff());
    }

    JobSpec withoutCallback() {
        return new JobSpec(type, queue, key, timeout, retry, null, traceparent, bytes, options);
    }

    public JobSpec with(Policy policy) {
        return new JobSpec(
                type, queue, key, policy.timeoutOrUsual(), policy.retry(), callback, traceparent, bytes, options);
    }
}
