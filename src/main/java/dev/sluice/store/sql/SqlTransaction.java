package dev.sluice.store.sql;

import dev.sluice.job.Limits;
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
    public void raiseReadBound() {
        // The steps of the largest workflow always fit.
        session.boundReads(
                Math.max(Limits.UPLOAD_BYTES * 3L / 2, Runtime.getRuntime().maxMemory() / 5));
    }

    @Override
    public void announce(News news) {
        writing.announce(news);
    }
}
