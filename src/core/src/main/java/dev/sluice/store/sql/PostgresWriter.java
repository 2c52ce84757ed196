package dev.sluice.store.sql;

import dev.sluice.store.ConflictException;
import dev.sluice.store.Locks;
import dev.sluice.store.News;
import dev.sluice.store.Transaction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a replica's writer keeps from one transaction to the next, for as long as its connection lasts. */
final class PostgresWriter {
    private final LockVersions versions = new LockVersions();
    private final PostgresClock clock = new PostgresClock();
    final RowCache cache = new RowCache(versions);

    private final PostgresSession session;
    private final Consumer<News> replicas;

    /** The open transaction until its first round trip. */
    private @Nullable PostgresTransaction unconfirmed;

    private boolean mistaken;

    PostgresWriter(PostgresSession session, Consumer<News> replicas) {
        this.session = session;
        this.replicas = replicas;
    }

    /** The session has begun the transaction. */
    <T> T write(Locks locks, Function<Transaction, T> work) {
        mistaken = false;
        PostgresTransaction transaction = new PostgresTransaction(session, locks, versions, clock);
        unconfirmed = transaction;
        T answer;
        try {
            answer = work.apply(transaction);
        } finally {
            // A refusal may rest on what it assumed, just as an answer may.
            confirm();
        }
        Runnable keepVersions = versions.renew(session);
        session.commit();
        keepVersions.run();
        transaction.news().forEach(replicas);
        return answer;
    }

    /** Makes the first round trip, unless it has been made. Nothing is written before it. */
    void confirm() {
        if (unconfirmed != null) {
            session.send();
        }
        if (mistaken) {
            throw new ConflictException("another replica has changed rows that this one had kept");
        }
    }

    /** Makes any round trip. */
    void travel(Runnable trip) {
        PostgresTransaction first = unconfirmed;
        unconfirmed = null;
        long askedAt = PostgresClock.localMicros();
        trip.run();
        if (first != null) {
            mistaken = !first.confirm(askedAt);
            confirm();
        }
    }
}
