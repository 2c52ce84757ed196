package dev.sluice.service;

import dev.sluice.job.Refusal;
import java.time.Duration;

/** Hears what this replica's jobs do, after the commit. Its methods must be quick and must not block. */
public interface QueueObserver {

    /** What became of a job when an attempt ended. */
    enum Ending {
        SUCCEEDED,
        /** It failed, and will be tried again. */
        RETRIED,
        /** It failed for good. */
        FAILED,
        /** It was cancelled, postponed or handed back. */
        ABORTED,
        SUSPENDED
    }

    default void accepted(String queue) {}

    default void refused(String queue, Refusal.Reason reason) {}

    default void started(String queue, String type, Duration waited) {}

    default void ended(String queue, String type, Ending ending, Duration ran) {}
}
