package dev.sluice.job;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A valid job that is not stored yet. Its delay counts from the moment that it is, by the store's clock. */
public record NewJob(
        JobSpec spec,
        Payload payload,
        Duration delay,
        @Nullable Instant runAt) {

    public Instant dueAt(Instant now) {
        return runAt != null ? runAt : now.plus(delay);
    }
}
