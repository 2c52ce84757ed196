package dev.sluice.store.sql;

import dev.sluice.store.StoreUnavailableException;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection of an application's pool, on which reads, leases and news take turns. If they borrowed, they could find
 * all the others held by transactions that wait for them.
 */
final class KeptSession {
    private static final long LONGEST_WAIT_SECONDS = 10;

    private final ReentrantLock turn = new ReentrantLock(true);
    private final Supplier<PostgresSession> connect;

    // Both guarded by the turn.
    private @Nullable PostgresSession session;
    private boolean closed;

    KeptSession(Supplier<PostgresSession> connect) {
        this.connect = connect;
    }

    <T> T use(Function<? super PostgresSession, T> work) {
        awaitTurn();
        try {
            return work.apply(closed ? connect.get() : open());
        } finally {
            turn.unlock();
        }
    }

    void close() {
        turn.lock();
        try {
            closed = true;
            if (session != null && !session.isDiscarded()) {
                session.keep(false);
                session.giveBack();
            }
            session = null;
        } finally {
            turn.unlock();
        }
    }

    private PostgresSession open() {
        if (session == null || session.isDiscarded()) {
            session = connect.get();
            session.keep(true);
        }
        return session;
    }

    private void awaitTurn() {
        try {
            if (!turn.tryLock(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new StoreUnavailableException(new SQLException("the reads before this one have not ended"));
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException(new SQLException("interrupted while it waited to read", stopped));
        }
    }
}
