package dev.sluice.store.sql;

import dev.sluice.job.Limits;
import dev.sluice.store.Transaction;

/** One turn as a writer, from taking the locks to the commit. Each database locks and counts in its own way. */
abstract class SqlTransaction extends SqlTables implements Transaction {
    SqlTransaction(Session session) {
        super(session);
    }

    @Override
    public void raiseReadBound() {
        // The steps of the largest workflow always fit.
        session.boundReads(
                Math.max(Limits.UPLOAD_BYTES * 3L / 2, Runtime.getRuntime().maxMemory() / 5));
    }
}
