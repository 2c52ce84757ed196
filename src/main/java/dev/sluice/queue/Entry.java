package dev.sluice.queue;

import dev.sluice.queue.ledger.Demand;
import dev.sluice.queue.ledger.Ledger;
import java.util.Optional;

/** What a producer wants to put in: a job, a batch, or a finished job again. Any method may refuse. */
public interface Entry<T> {

    Demand demand();

    /** The answer, if it can be had without room; as for the replay of an idempotency key. */
    Optional<T> withoutRoom(Ledger ledger);

    /** Takes the room, which is there. */
    T enter(Ledger ledger);
}
