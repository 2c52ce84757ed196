package dev.sluice.queue.claim;

import dev.sluice.job.Outcome;
import dev.sluice.job.Token;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.Write;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.store.JobStore;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Mends the places where the store and the workers disagree about what is running. */
@Singleton
public class Recovery implements Write {
    private static final Outcome NEVER_STARTED = new Outcome.HandedBack("the store failed while it was being claimed");

    private final AtomicBoolean abandonedWanted = new AtomicBoolean();
    private final AtomicBoolean compareWanted = new AtomicBoolean();
    private final Writer writer;
    private final HeldClaims held;
    private final boolean alone;

    // Of the open transaction; touched by the writer alone.
    private boolean lookingForAbandoned;
    private boolean comparing;
    private Set<Token> taken = Set.of();

    public Recovery(Writer writer, HeldClaims held, JobStore store) {
        this.writer = writer;
        this.held = held;
        alone = store.replicas().isEmpty();
        // With no replicas, whatever runs at the start was left by a process that died.
        abandonedWanted.set(alone);
        writer.add(this);
    }

    /** Puts back the jobs of replicas whose lease has run out. */
    public void recoverAbandoned() {
        abandonedWanted.set(true);
        writer.wake();
    }

    /** Aborts the attempts here whose jobs another replica has cancelled or taken over. */
    public void compareClaims() {
        compareWanted.set(true);
        writer.wake();
    }

    @Override
    public Phase phase() {
        return Phase.SETTLE;
    }

    @Override
    public void apply(Ledger ledger) {
        lookingForAbandoned |= abandonedWanted.getAndSet(false);
        comparing |= compareWanted.getAndSet(false);
        if (lookingForAbandoned) {
            ledger.tables()
                    .jobs()
                    .abandoned(held.replica(), ledger.now())
                    .forEach(job -> ledger.end(job, new Outcome.Lost()));
        }
        if (comparing) {
            compare(ledger);
        }
    }

    @Override
    public boolean committed() {
        taken.forEach(held::release);
        taken = Set.of();
        lookingForAbandoned = false;
        comparing = false;
        return true;
    }

    @Override
    public boolean failed(Throwable failure) {
        // The commit may have gone through unheard, with claims in it.
        comparing = true;
        if (!alone) {
            // An outage ends every lease. The other replicas get time to renew theirs before anyone looks again.
            abandonedWanted.set(false);
            lookingForAbandoned = false;
        }
        return true;
    }

    private void compare(Ledger ledger) {
        taken = new HashSet<>(held.tokens());
        for (Token stored : ledger.tables().jobs().heldBy(held.replica())) {
            if (!taken.remove(stored)) {
                ledger.end(ledger.job(stored.job()).orElseThrow(), NEVER_STARTED);
            }
        }
    }
}
