package dev.sluice.store;

import static dev.sluice.job.Samples.id;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReceiptTableTest extends StoreContract {
    @Test
    void receiptIsFoundByItsExactKeyUntilItsTargetGoes() {
        var gone = new Receipt(AWKWARD, "first", id(1));
        var kept = new Receipt("key", "second", id(2));
        write(transaction -> List.of(gone, kept).forEach(transaction.receipts()::insert));
        assertThat(find(AWKWARD)).contains(gone);
        assertThat(find("KEY")).isEmpty();

        write(transaction -> transaction.receipts().deleteFor(List.of(id(1), id(9))));

        assertThat(find(AWKWARD)).isEmpty();
        assertThat(find("key")).contains(kept);
    }

    @Test
    void freedKeyCanBeUsedAgain() {
        var again = new Receipt("key", "second", id(2));
        write(transaction -> {
            transaction.receipts().insert(new Receipt("key", "first", id(1)));
            transaction.receipts().deleteFor(List.of(id(1)));
            transaction.receipts().insert(again);
            transaction.receipts().deleteFor(List.of(id(1)));
        });

        assertThat(find("key")).contains(again);
    }

    private Optional<Receipt> find(String key) {
        return read(tables -> tables.receipts().find(key));
    }
}
