package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;

import dev.sluice.store.Receipt;
import dev.sluice.store.ReceiptTable;
import java.util.Collection;
import java.util.List;

final class SqlReceipts extends SqlTable<String, Receipt> implements ReceiptTable {
    private static final Statements<String, Receipt> SQL = new Statements<>(new Layout<String, Receipt>(
            "receipts",
            List.of(text("idempotency_key", key -> key)),
            Row::text,
            List.of(),
            List.of(
                    text("fingerprint", Receipt::fingerprint),
                    text("target", Receipt::target),
                    text("jobs", receipt -> String.join(",", receipt.jobs())),
                    number("expires_at", Receipt::expiresAt)),
            (key, row) -> new Receipt(key, row.text(), row.text(), row.names(), row.timeOrNull())));

    SqlReceipts(Session session) {
        super(session, SQL, Use.READ_FIRST);
    }

    @Override
    public void deleteFor(Collection<String> targets) {
        session.deleteEach("receipts", "target = ?", Session.each(targets, target -> Session.values(target)));
    }
}
