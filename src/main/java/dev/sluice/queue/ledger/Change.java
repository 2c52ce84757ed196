package dev.sluice.queue.ledger;

import dev.sluice.job.Refusal;
import java.util.function.Function;

/** A write that is applied once, for a caller who waits for its answer. It may refuse before it changes anything. */
record Change<T>(Phase phase, Function<Ledger, T> change, Reply<T> reply) implements Write {

    @Override
    public void apply(Ledger ledger) {
        try {
            reply.hold(change.apply(ledger));
        } catch (Refusal refusal) {
            reply.holdFailure(refusal);
        }
    }

    @Override
    public boolean committed() {
        reply.send();
        return false;
    }

    @Override
    public boolean failed(Throwable failure) {
        reply.holdFailure(failure).send();
        return false;
    }
}
