package dev.sluice.store;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an idempotency key made.
 *
 * @param fingerprint a digest of the request that first used the key
 * @param target the id of the job or batch
 * @param jobs the ids that a batch's submit was answered with
 * @param expiresAt when the key is free again; null for as long as the target is kept
 */
public record IdempotencyRecord(
        String key,
        String fingerprint,
        String target,
        List<String> jobs,
        @Nullable Instant expiresAt) {}
