package dev.sluice.store.sql;

import dev.sluice.store.Replicas;
import dev.sluice.store.StoreUnavailableException;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import javax.sql.DataSource;

/** PostgreSQL, which any number of replicas share. */
final class Postgres implements Database {
    static final String NOW = "floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint";

    /** The number of an advisory lock that is this process's own. */
    private final long writerLock = UUID.randomUUID().getLeastSignificantBits();

    private final DataSource pool;
    private final PostgresOptions options;
    private final boolean pooled;
    private final PostgresReplicas replicas;
    private final KeptSession kept = new KeptSession(this::connect);

    /** @param pooled whether a pooler may give each transaction another connection, so that nothing can be kept on one */
    Postgres(DataSource pool, PostgresOptions options, boolean pooled) {
        this.pool = pool;
        this.options = options;
        this.pooled = pooled;
        replicas = new PostgresReplicas(this, pooled);
    }

    @Override
    public PostgresSession connect() {
        PostgresSession session = new PostgresSession(pool, replicas, options.schema(), writerLock);
        if (pooled) {
            session.prepareNothing();
        }
        return session;
    }

    @Override
    public <T> T briefly(Function<Session, T> work) {
        return withSession(work);
    }

    <T> T withSession(Function<? super PostgresSession, T> work) {
        return options.guest() ? kept.use(work) : work.apply(connect());
    }

    @Override
    public RuntimeException failed(RuntimeException failure) {
        if (failure instanceof StoreUnavailableException) {
            options.onOutage().run();
        }
        return failure;
    }

    @Override
    public Optional<Replicas> replicas() {
        return Optional.of(replicas);
    }

    @Override
    public void close() {
        replicas.close();
        kept.close();
    }
}
