package dev.sluice.queue;

import dev.sluice.queue.ledger.Ledger;
import java.util.List;
import java.util.function.BiFunction;

/** One transaction of a generated history, {@code afterMillis} after the one before. */
record Commit(long afterMillis, List<Step> steps, boolean rolledBack) {
    /** One operation. What it gives is compared between the stores. */
    record Step(String description, BiFunction<Replay, Ledger, Object> action) {
        @Override
        public String toString() {
            return description;
        }
    }
}
