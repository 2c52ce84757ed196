package dev.sluice.job;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The part of a job that is fixed when it is submitted.
 *
 * @param bytes the size of its {@link Payload}, so that memory can be budgeted without loading it
 */
public record JobSpec(
        String type,
        Lane lane,
        String queue,
        @Nullable String key,
        Duration timeout,
        RetryPolicy retry,
        @Nullable String callback,
        @Nullable String traceparent,
        int bytes) {

    /** The turn that all keyless jobs share. No real key is empty. */
    public static final String KEYLESS = "";

    /** Whose turn this job runs in. */
    public String turn() {
        return key == null ? KEYLESS : key;
    }
}
