package dev.sluice.sqs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.MessageProfile;
import dev.sluice.job.QueueOptions;
import dev.sluice.store.StoredQueue;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A queue as a request found it.
 *
 * @param now the store's time at that read
 */
record SqsQueue(StoredQueue row, Instant now) {

    /** To SQS's clients a name that ends in {@code .fifo} promises order, whoever made the queue. */
    static @Nullable MessageProfile byName(String queue, @Nullable MessageProfile stored, Instant now) {
        return queue.endsWith(".fifo")
                ? requireNonNullElse(stored, MessageProfile.empty(now, true)).forMessages(true)
                : stored;
    }

    String name() {
        return row.name();
    }

    /** A queue that was not made over SQS has SQS's defaults. */
    MessageProfile profile() {
        return profileOf(row.options());
    }

    MessageProfile profileOf(QueueOptions options) {
        return requireNonNullElse(byName(name(), options.profile(), now), MessageProfile.empty(now, false));
    }

    /** Whether its name promises an order that its row does not hold, as it was made while SQS was off. */
    boolean lacksOrder() {
        return isFifo() && !row.options().isFifo();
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
