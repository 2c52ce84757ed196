package dev.sluice.engine.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Batch;
import dev.sluice.job.Names;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.store.IdempotencyRecord;
import dev.sluice.store.Tables;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Base64;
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
public record IdempotencyKey(
        String key, String fingerprint, @Nullable Duration window, QueueScope scope) {
    public IdempotencyKey(String key, String fingerprint, @Nullable Duration window) {
        this(key, fingerprint, window, QueueScope.ALL);
    }

    /**
     * Reads a request's {@code Idempotency-Key}.
     *
     * @param header the key, bare or in double quotes
     * @param target the path and the query, in one line
     */
    public static IdempotencyKey of(String header, String target, byte[] body, QueueScope scope) {
        boolean quoted = header.length() >= 2 && header.startsWith("\"") && header.endsWith("\"");
        String key = quoted ? header.substring(1, header.length() - 1).replaceAll("\\\\([\"\\\\])", "$1") : header;
        MessageDigest digest = sha256();
        digest.update((target + "\n").getBytes(UTF_8));
        return new IdempotencyKey(
                Names.key("Idempotency-Key", key),
                Base64.getEncoder().encodeToString(digest.digest(body)),
                null,
                scope);
    }

    void prefetch(Commit commit) {
        commit.rows.idempotency.prefetch(key);
        if (!scope.isAll()) {
            commit.rows.idempotency.prefetch(keyApart());
        }
    }

    /** What an earlier request made. */
    public Optional<IdempotencyRecord> made(Commit commit) {
        IdempotencyRecord used = commit.rows.idempotency.get(slot(commit));
        if (used == null || (used.expiresAt() != null && !used.expiresAt().isAfter(commit.now()))) {
            return Optional.empty();
        }
        if (!used.fingerprint().equals(fingerprint)) {
            throw new Refusal(
                    Refusal.Reason.KEY_REUSED,
                    "this Idempotency-Key was used for another request; send the same path, query and body, or a new key");
        }
        return Optional.of(used);
    }

    void remember(Commit commit, String id, List<String> jobs) {
        String slot = slot(commit);
        commit.rows.idempotency.put(
                slot,
                new IdempotencyRecord(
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
        IdempotencyRecord shared = commit.rows.idempotency.get(key);
        boolean apart = commit.rows.idempotency.get(keyApart()) != null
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

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
