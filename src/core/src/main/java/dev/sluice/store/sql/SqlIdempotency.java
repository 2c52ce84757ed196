package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;

import dev.sluice.store.IdempotencyRecord;
import dev.sluice.store.IdempotencyTable;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

final class SqlIdempotency extends SqlTable<String, IdempotencyRecord> implements IdempotencyTable {
    private static final Statements<String, IdempotencyRecord> SQL =
            new Statements<>(new Layout<String, IdempotencyRecord>(
                    "receipts",
                    List.of(text("idempotency_key", key -> key)),
                    Row::text,
                    List.of(),
                    List.of(
                            text("fingerprint", IdempotencyRecord::fingerprint),
                            text("target", IdempotencyRecord::target),
                            text("jobs", used -> String.join(",", used.jobs())),
                            number("expires_at", IdempotencyRecord::expiresAt)),
                    (key, row) -> new IdempotencyRecord(key, row.text(), row.text(), row.names(), row.timeOrNull())));

    SqlIdempotency(Session session) {
        super(session, SQL, Use.READ_FIRST);
    }

    @Override
    public void deleteFor(Collection<String> targets) {
        session.deleteEach("receipts", "target = ?", Session.each(targets, target -> Session.values(target)));
    }

    @Override
    public void deleteReservationsBefore(Instant time) {
        session.update(
                "DELETE FROM receipts WHERE target > ? AND target < ?",
                IdempotencyRecord.RESERVED,
                IdempotencyRecord.reserving(time, ""));
    }
}
