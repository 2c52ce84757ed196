package dev.sluice.store.sql;

import dev.sluice.store.Replicas;
import java.util.Optional;

/** One of the two databases. */
interface Database extends AutoCloseable {

    Session connect();

    Optional<Replicas> replicas();

    @Override
    void close();
}
