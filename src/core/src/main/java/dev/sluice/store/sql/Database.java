package dev.sluice.store.sql;

import dev.sluice.store.Replicas;
import java.util.Optional;

/** One of the two databases. */
interface Database extends AutoCloseable {

    Session connect();

    /** Called before each of the writer's transactions. */
    default void prepare(Session writer) {}

    /** Hears that one of the writer's transactions has failed, and gives what the writer is told. */
    default RuntimeException failed(RuntimeException failure) {
        return failure;
    }

    default boolean isFull() {
        return false;
    }

    Optional<Replicas> replicas();

    @Override
    void close();
}
