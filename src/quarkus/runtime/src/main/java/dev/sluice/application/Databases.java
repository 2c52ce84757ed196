package dev.sluice.application;

import dev.sluice.client.ClientSluice;
import dev.sluice.client.spi.Transaction;
import dev.sluice.embedded.Embedded;
import dev.sluice.embedded.Outbox;
import dev.sluice.embedded.SluiceBuilder;
import io.agroal.api.AgroalDataSource;
import io.quarkus.arc.InjectableInstance;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The application's data sources and JTA transactions, if it has any. */
@Singleton
class Databases {
    private static final String MAIN = "<default>";

    private final Map<String, DataSource> sources = new HashMap<>();
    private final @Nullable TransactionSynchronizationRegistry registry;

    Databases(@Any InjectableInstance<AgroalDataSource> beans, Instance<TransactionSynchronizationRegistry> jta) {
        beans.handles().forEach(source -> {
            if (source.getBean().isActive()) {
                sources.put(Objects.requireNonNullElse(source.getBean().getName(), MAIN), source.get());
            }
        });
        registry = jta.isResolvable() ? jta.get() : null;
    }

    SluiceBuilder addTo(SluiceBuilder builder) {
        return builder.dataSources(sources, sources.get(MAIN));
    }

    void connect(ClientSluice sluice) {
        TransactionSynchronizationRegistry jta = registry;
        Outbox outbox = sluice instanceof Embedded embedded ? embedded.outbox().orElse(null) : null;
        if (jta != null) {
            sluice.transactions(() -> switch (jta.getTransactionStatus()) {
                case Status.STATUS_NO_TRANSACTION, Status.STATUS_COMMITTED -> null;
                case Status.STATUS_ACTIVE -> new Open(jta, outbox, sources.size() == 1);
                default ->
                    throw new IllegalStateException(
                            "this thread's transaction is being rolled back or ended, so it can take no job; use a new one");
            });
        }
    }

    /** @param only whether the outbox is in the application's only database */
    private record Open(
            TransactionSynchronizationRegistry jta,
            @Nullable Outbox outbox,
            boolean only) implements Transaction {
        @Override
        public @Nullable String join(byte[] job, Map<String, String> trace) throws SQLException {
            if (outbox == null || !(only || isEnlisted((AgroalDataSource) outbox.database()))) {
                return null;
            }
            try (Connection connection = outbox.database().getConnection()) {
                String id = outbox.join(connection, job, trace);
                if (id != null) {
                    afterCommit(outbox::wake);
                }
                return id;
            }
        }

        @Override
        public void afterCommit(Runnable action) {
            jta.registerInterposedSynchronization(new Synchronization() {
                @Override
                public void beforeCompletion() {}

                @Override
                public void afterCompletion(int status) {
                    if (status == Status.STATUS_COMMITTED) {
                        action.run();
                    }
                }
            });
        }

        /** Without XA a transaction takes one database, and it may be meant for another. */
        private static boolean isEnlisted(AgroalDataSource source) throws SQLException {
            return source.getConfiguration()
                            .connectionPoolConfiguration()
                            .transactionIntegration()
                            .getTransactionAware()
                    != null;
        }
    }
}
