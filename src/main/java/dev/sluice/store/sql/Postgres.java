package dev.sluice.store.sql;

import dev.sluice.store.Replicas;
import java.util.Optional;
import javax.sql.DataSource;

/** PostgreSQL, which any number of replicas share. */
final class Postgres implements Database {
    static final String NOW = "floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint";

    private final DataSource pool;
    private final PostgresReplicas replicas = new PostgresReplicas(this::connect);

    Postgres(DataSource pool) {
        this.pool = pool;
    }

    @Override
    public PostgresSession connect() {
        return new PostgresSession(pool, replicas);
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
