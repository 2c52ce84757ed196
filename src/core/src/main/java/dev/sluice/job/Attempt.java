package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job. It has no end while it runs, and no error unless it went wrong or was cut short.
 *
 * @param paused how it ended, if its handler chose to go on later
 * @param worker the user's worker that ran it; null if Sluice did
 * @param secret the part of its {@link Claim} that cannot be guessed
 * @param claim what its holder is told when it asks, so that a repeat gets the same answer
 */
public record Attempt(
        int number,
        Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable String error,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Pause paused,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String worker,
        @JsonIgnore long secret,
        @JsonIgnore ClaimStatus claim) {

    public enum Pause {
        SUSPENDED,
        POSTPONED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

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
        return new Attempt(number, startedAt, now, why, null, worker, secret, status);
    }

    Attempt paused(Instant now, Pause how, ClaimStatus status) {
        return new Attempt(number, startedAt, now, null, how, worker, secret, status);
    }
}
