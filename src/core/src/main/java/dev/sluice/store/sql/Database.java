package dev.sluice.store.sql;

import dev.sluice.store.Replicas;
import java.util.Optional;
import java.util.function.Function;

/** One of the two databases. */
interface Database extends AutoCloseable {

    Session connect();

    /** For work that soon gives its session back, or discards it. */
    default <T> T briefly(Function<Session, T> work) {
        return work.apply(connect());
    }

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
