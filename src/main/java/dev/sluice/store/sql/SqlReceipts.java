package dev.sluice.store.sql;

import dev.sluice.store.Receipt;
import dev.sluice.store.ReceiptTable;
import java.util.Collection;
import java.util.Optional;

record SqlReceipts(Session session) implements ReceiptTable {

    @Override
    public Optional<Receipt> find(String key) {
        return session.first(
                "SELECT fingerprint, target FROM receipts WHERE idempotency_key = ?",
                row -> new Receipt(key, row.text(), row.text()),
                key);
    }

    @Override
    public void insert(Receipt receipt) {
        session.update(
                "INSERT INTO receipts (idempotency_key, fingerprint, target) VALUES (?, ?, ?)",
                receipt.key(),
                receipt.fingerprint(),
                receipt.target());
    }

    @Override
    public void deleteFor(Collection<String> targets) {
        session.update("DELETE FROM receipts WHERE target " + session.dialect().inTexts(), targets);
    }
}
