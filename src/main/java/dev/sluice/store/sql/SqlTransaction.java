package dev.sluice.store.sql;

import dev.sluice.store.News;
import dev.sluice.store.Transaction;
import java.time.Instant;

/** One turn as the only writer, from taking the lock to the commit. */
final class SqlTransaction extends SqlTables implements Transaction {
    private final Instant now;
    /** 0 until a number is asked for. */
    private long lastSeq;

    SqlTransaction(Session session) {
        super(session);
        now = session.dialect().begin(session);
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public long nextSeq() {
        if (lastSeq == 0) {
            lastSeq =
                    session.first("SELECT last_seq FROM sequence", Row::number).orElseThrow();
        }
        return ++lastSeq;
    }

    @Override
    public long spareBytes() {
        return Long.MAX_VALUE;
    }

    @Override
    public void announce(News news) {
        session.dialect().announce(session, news);
    }

    void commit() {
        if (lastSeq != 0) {
            session.update("UPDATE sequence SET last_seq = ?", lastSeq);
        }
        session.commit();
    }
}
