package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job. It has no end while it runs, and no error if it succeeded.
 *
 * @param worker the user's worker that ran it; null if Sluice did
 * @param secret the part of its {@link Token} that cannot be guessed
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

    Attempt ended(Instant now, @Nullable String why, ClaimStatus status) {
        return new Attempt(number, startedAt, now, why, worker, secret, status);
    }
}
