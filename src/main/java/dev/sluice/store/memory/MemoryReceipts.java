package dev.sluice.store.memory;

import dev.sluice.store.Receipt;
import dev.sluice.store.ReceiptTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

final class MemoryReceipts implements ReceiptTable {
    private static final int RECEIPT_BYTES = 250;

    private final Map<String, Receipt> byKey = new HashMap<>();
    private final Map<String, Receipt> byTarget = new HashMap<>();
    private final Journal journal;

    MemoryReceipts(Journal journal) {
        this.journal = journal;
    }

    @Override
    public Optional<Receipt> find(String key) {
        return Optional.ofNullable(byKey.get(key));
    }

    @Override
    public void insert(Receipt receipt) {
        journal.set(byKey, receipt.key(), receipt, MemoryReceipts::weight);
        journal.set(byTarget, receipt.target(), receipt);
    }

    @Override
    public void deleteFor(Collection<String> targets) {
        for (String target : targets) {
            Receipt receipt = byTarget.get(target);
            if (receipt != null) {
                journal.set(byKey, receipt.key(), null, MemoryReceipts::weight);
                journal.set(byTarget, target, null);
            }
        }
    }

    private static long weight(Receipt receipt) {
        return (long) RECEIPT_BYTES + receipt.key().length();
    }
}
