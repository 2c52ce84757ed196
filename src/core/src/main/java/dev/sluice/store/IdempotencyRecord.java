package dev.sluice.store;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What an idempotency key made.
 *
 * @param fingerprint a digest of the request that first used the key
 * @param target the id of the job or batch, or a {@linkplain #reserving reservation} of one
 * @param jobs the ids that a batch's submit was answered with
 * @param expiresAt when the key is free again; null for as long as the target is kept
 */
public record IdempotencyRecord(
        String key,
        String fingerprint,
        String target,
        List<String> jobs,
        @Nullable Instant expiresAt) {
    /** No id begins so. */
    public static final String RESERVED = "~";

    /** The target of a key whose job is still to come. Such targets sort by their times. */
    public static String reserving(Instant now, String id) {
        return RESERVED + String.format(Locale.ROOT, "%012d ", now.getEpochSecond()) + id;
    }

    public boolean isReservation() {
        return target.startsWith(RESERVED);
    }

    public String id() {
        return target.substring(target.indexOf(' ') + 1);
    }
}
