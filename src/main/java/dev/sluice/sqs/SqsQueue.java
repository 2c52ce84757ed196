package dev.sluice.sqs;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueProfile;
import dev.sluice.store.StoredQueue;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A queue as a request found it.
 *
 * @param now the store's time at that read
 */
record SqsQueue(StoredQueue row, Instant now) {

    String name() {
        return row.name();
    }

    /** A queue that was not made over SQS has SQS's defaults. */
    QueueProfile profile() {
        return profileOf(row.options());
    }

    QueueProfile profileOf(QueueOptions options) {
        QueueProfile profile = options.profile();
        return profile != null
                ? profile
                : QueueProfile.empty(now, name().endsWith(".fifo") && options.order() != QueueOptions.Order.NONE);
    }

    boolean isFifo() {
        return profile().ordered();
    }

    @Nullable
    String text(Attribute attribute) {
        return attribute.in(profile());
    }

    int number(Attribute attribute) {
        return Integer.parseInt(requireNonNull(text(attribute)));
    }
}
