package dev.sluice.store.sql;

import dev.sluice.store.Replicas;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** PostgreSQL, which any number of replicas share. */
final class Postgres implements Database {
    static final String NOW = "floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint";

    private final DataSource pool;
    private final @Nullable String schema;
    private final boolean pooled;
    private final PostgresReplicas replicas;

    /** @param pooled whether a pooler may give each transaction another connection, so that nothing can be kept on one */
    Postgres(DataSource pool, @Nullable String schema, boolean pooled) {
        this.pool = pool;
        this.schema = schema;
        this.pooled = pooled;
        replicas = new PostgresReplicas(this::connect, pooled);
    }

    @Override
    public PostgresSession connect() {
        PostgresSession session = new PostgresSession(pool, replicas, schema);
        if (pooled) {
            session.prepareNothing();
        }
        return session;
    }

    @Override
    public Optional<Replicas> replicas() {
        return Optional.of(replicas);
    }

    @Override
    public void close() {
        replicas.close();
    }
}
