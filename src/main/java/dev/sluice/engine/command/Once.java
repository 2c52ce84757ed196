package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Refusal;
import dev.sluice.store.Receipt;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes a submit happen only once.
 *
 * @param fingerprint a digest of the request
 * @param window how long the key is remembered; null for as long as what it made is kept
 */
public record Once(String key, String fingerprint, @Nullable Duration window) {

    void expect(Commit commit) {
        commit.rows().receipts.want(key);
    }

    /** The id of what an earlier request made. */
    Optional<String> made(Commit commit) {
        Receipt receipt = commit.rows().receipts.get(key);
        if (receipt == null
                || (receipt.expiresAt() != null && !receipt.expiresAt().isAfter(commit.now()))) {
            return Optional.empty();
        }
        if (!receipt.fingerprint().equals(fingerprint)) {
            throw new Refusal(
                    Refusal.Reason.KEY_REUSED,
                    "this Idempotency-Key was used for another request; send the same path, query and body, or a new key");
        }
        return Optional.of(receipt.target());
    }

    void remember(Commit commit, String id) {
        commit.rows()
                .receipts
                .put(
                        key,
                        new Receipt(
                                key,
                                fingerprint,
                                id,
                                window == null ? null : commit.now().plus(window)));
    }
}
