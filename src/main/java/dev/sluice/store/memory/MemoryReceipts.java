package dev.sluice.store.memory;

import dev.sluice.store.Receipt;
import dev.sluice.store.ReceiptTable;
import java.util.Collection;
import java.util.List;

final class MemoryReceipts extends MemoryTable<String, Receipt> implements ReceiptTable {
    private static final int RECEIPT_BYTES = 400;

    private final Index<Receipt> byTarget =
            add(Index.of(receipt -> true, receipt -> List.of(receipt.target(), receipt.key())));

    MemoryReceipts(Journal journal) {
        super(journal, receipt -> (long) RECEIPT_BYTES + receipt.key().length());
    }

    @Override
    public void deleteFor(Collection<String> targets) {
        targets.forEach(target -> byTarget.stream(target).toList().forEach(receipt -> set(receipt.key(), null)));
    }
}
