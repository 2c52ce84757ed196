package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * One change to what is stored. A commit can fail and be tried again, so a command changes nothing but its {@link
 * Commit}. It may throw a {@link Refusal}, which fails it alone and leaves the store as it was; or {@link NoRoom}, before
 * it has changed anything, to wait.
 */
public interface Command<T> {

    /** The queues and {@linkplain Locks lists} that it is known to touch. Any other that it meets costs a second try. */
    default Collection<String> locks() {
        return List.of();
    }

    /** Says what it will read, so that the first read of its commit fetches the whole group's rows in one round trip. */
    default void prefetch(Commit commit) {}

    T apply(Commit commit);

    /** About how much it writes, since a group is bounded in bytes. */
    default long bytes() {
        return 0;
    }

    /** Whether it takes room in a queue. Such commands go last, in the order that they came. */
    default boolean takesRoom() {
        return false;
    }

    /** What to do in its place if the store will not take it. */
    default Optional<Command<T>> instead(Throwable fault) {
        return Optional.empty();
    }
}
