package dev.sluice.client.spi;

import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The application's transaction that is open on the calling thread. */
public interface Transaction {
    /**
     * Stores a job's JSON in this transaction, and gives the job's id.
     *
     * @return null if the transaction is not on Sluice's database
     */
    @Nullable
    String join(byte[] job, Map<String, String> trace) throws SQLException;

    /** It is never run after a rollback. */
    void afterCommit(Runnable action);
}
