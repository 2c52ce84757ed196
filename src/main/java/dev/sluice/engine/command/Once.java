package dev.sluice.engine.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Batch;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.store.Receipt;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes a submit happen only once.
 *
 * @param fingerprint a digest of the request
 * @param window how long the key is remembered; null for as long as what it made is kept
 * @param scope the caller's queues
 */
public record Once(String key, String fingerprint, @Nullable Duration window, QueueScope scope) {
    public Once(String key, String fingerprint, @Nullable Duration window) {
        this(key, fingerprint, window, QueueScope.ALL);
    }

    void expect(Commit commit) {
        commit.rows().receipts.want(key);
        if (!scope.isAll()) {
            commit.rows().receipts.want(keyApart());
        }
    }

    /** What an earlier request made. */
    Optional<Receipt> made(Commit commit) {
        Receipt receipt = commit.rows().receipts.get(slot(commit));
        if (receipt == null
                || (receipt.expiresAt() != null && !receipt.expiresAt().isAfter(commit.now()))) {
            return Optional.empty();
        }
        if (!receipt.fingerprint().equals(fingerprint)) {
            throw new Refusal(
                    Refusal.Reason.KEY_REUSED,
                    "this Idempotency-Key was used for another request; send the same path, query and body, or a new key");
        }
        return Optional.of(receipt);
    }

    void remember(Commit commit, String id, List<String> jobs) {
        String slot = slot(commit);
        commit.rows()
                .receipts
                .put(
                        slot,
                        new Receipt(
                                slot,
                                fingerprint,
                                id,
                                jobs,
                                window == null ? null : commit.now().plus(window)));
    }

    /** A key that was taken in queues which the caller cannot see is neither shown to it nor denied it. */
    private String slot(Commit commit) {
        if (scope.isAll()) {
            return key;
        }
        Receipt shared = commit.rows().receipts.get(key);
        boolean apart = commit.rows().receipts.get(keyApart()) != null
                || (shared != null
                        && !shared.fingerprint().equals(fingerprint)
                        && !isInScope(commit.flushed(), shared.target()));
        return apart ? keyApart() : key;
    }

    /** No caller's key has a line break. */
    private String keyApart() {
        String queues = new TreeSet<>(requireNonNull(scope.names())).toString();
        return key + "\n" + UUID.nameUUIDFromBytes(queues.getBytes(UTF_8));
    }

    private boolean isInScope(Tables tables, String id) {
        return scope.allowsAll(tables.jobs()
                .byId(id)
                .map(job -> List.of(job.spec().queue()))
                .or(() -> tables.batches().byId(id).map(Batch::queues))
                .orElse(List.of()));
    }
}
