package dev.sluice.store.sql;

import dev.sluice.store.News;
import dev.sluice.store.Transaction;

/** One turn as a writer, from taking the locks to the commit. */
final class SqlTransaction extends SqlTables implements Transaction {
    private final Writing writing;

    SqlTransaction(Session session, Writing writing) {
        super(session, writing::now);
        this.writing = writing;
    }

    @Override
    public boolean holds(String name) {
        return writing.holds(name);
    }

    @Override
    public void expectSeqs(int count) {
        writing.expectSeqs(count);
    }

    @Override
    public long nextSeq() {
        return writing.nextSeq();
    }

    @Override
    public long spareBytes() {
        return Long.MAX_VALUE;
    }

    @Override
    public void liftReadBound() {
        session.boundReads(false);
    }

    @Override
    public void announce(News news) {
        writing.announce(news);
    }
}
