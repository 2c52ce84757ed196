package dev.sluice.spring;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import dev.sluice.client.ClientSluice;
import dev.sluice.client.spi.Transaction;
import dev.sluice.embedded.Embedded;
import dev.sluice.embedded.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The transaction that Spring has open on the calling thread, whichever manager began it. */
record SpringTransaction(@Nullable Outbox outbox) implements Transaction {
    static void connect(ClientSluice sluice) {
        Transaction current = new SpringTransaction(
                sluice instanceof Embedded embedded ? embedded.outbox().orElse(null) : null);
        sluice.transactions(() -> isActualTransactionActive() && isSynchronizationActive() ? current : null);
    }

    @Override
    public @Nullable String join(byte[] job, Map<String, String> trace) throws SQLException {
        if (outbox == null || !hasConnectionOf(outbox.database())) {
            return null;
        }
        Connection connection = DataSourceUtils.doGetConnection(outbox.database());
        try {
            String id = outbox.join(connection, job, trace);
            if (id != null) {
                registerSynchronization(new Joined(connection, outbox));
            }
            return id;
        } finally {
            DataSourceUtils.releaseConnection(connection, outbox.database());
        }
    }

    @Override
    public void afterCommit(Runnable action) {
        registerSynchronization(new Deferred(action));
    }

    /** A query in another resource's transaction binds a connection too, which nobody commits. JPA's is not synchronized. */
    private static boolean hasConnectionOf(DataSource database) {
        return TransactionSynchronizationManager.getResource(database) instanceof ConnectionHolder holder
                && (!holder.isSynchronizedWithTransaction() || new JdbcProbe(database).hasTransaction());
    }

    /** Only a manager may ask whether a bound connection has a transaction. */
    private static final class JdbcProbe extends DataSourceTransactionManager {
        private static final long serialVersionUID = 1;

        JdbcProbe(DataSource database) {
            super(database);
        }

        boolean hasTransaction() {
            return isExistingTransaction(doGetTransaction());
        }
    }

    /** Code in an {@code afterCommit} callback seems to be in the transaction still, but nothing would commit its row. */
    private static final class Joined implements TransactionSynchronization {
        private final Connection connection;
        private final Outbox outbox;
        private boolean inTime;

        Joined(Connection connection, Outbox outbox) {
            this.connection = connection;
            this.outbox = outbox;
        }

        @Override
        public void beforeCompletion() {
            inTime = true;
        }

        @Override
        public void afterCompletion(int status) {
            try {
                if (status == STATUS_COMMITTED && !inTime && !connection.getAutoCommit()) {
                    connection.commit();
                }
            } catch (SQLException failure) {
                throw new IllegalStateException("a job that was enqueued after the commit is lost", failure);
            }
            outbox.wake();
        }
    }

    private static final class Deferred implements TransactionSynchronization {
        /** Those that were set after the enqueue. A rollback to any other undoes it. */
        private final List<Object> later = new ArrayList<>();

        private final Runnable action;
        private boolean undone;

        Deferred(Runnable action) {
            this.action = action;
        }

        @Override
        public void savepoint(Object savepoint) {
            later.add(savepoint);
        }

        @Override
        public void savepointRollback(Object savepoint) {
            undone |= !later.contains(savepoint);
        }

        @Override
        public void afterCompletion(int status) {
            if (status == STATUS_COMMITTED && !undone) {
                action.run();
            }
        }
    }
}
