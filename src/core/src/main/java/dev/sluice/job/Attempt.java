package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job. It has no end while it runs, and no error if it succeeded.
 *
 * @param worker the user's worker that ran it; null if Sluice did
 * @param secret the part of its {@link Claim} that cannot be guessed
 * @param claim what its holder is told when it asks, so that a repeat gets the same answer
 */
public record Attempt(
        int number,
        Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable String error,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String worker,
        @JsonIgnore long secret,
        @JsonIgnore ClaimStatus claim) {

    private static final long BYTES_BESIDE_ERROR = 100;

    /** About what a list of attempts takes in an answer. */
    public static long bytes(List<Attempt> attempts) {
        long bytes = 0;
        for (Attempt attempt : attempts) {
            bytes += BYTES_BESIDE_ERROR + (attempt.error == null ? 0 : attempt.error.length());
        }
        return bytes;
    }

    Attempt ended(Instant now, @Nullable String why, ClaimStatus status) {
        return new Attempt(number, startedAt, now, why, worker, secret, status);
    }
}
