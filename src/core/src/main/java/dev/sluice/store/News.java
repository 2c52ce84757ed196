package dev.sluice.store;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A hint from one replica to the others. It may be lost or repeated.
 *
 * @param changed the queues in which there may be new room, or a finished job
 * @param startable where jobs could start that the sender has nobody for
 * @param freed the keys with a capacity that have gained room
 * @param stoppedWorkers those whose polls are to wait no longer
 * @param revoked whether a running job was taken from whoever runs it
 */
public record News(
        Set<String> changed,
        Set<QueueType> startable,
        Set<StoredKey.Id> freed,
        Set<String> stoppedWorkers,
        boolean revoked) {
    public News and(News other) {
        return new News(
                union(changed, other.changed),
                union(startable, other.startable),
                union(freed, other.freed),
                union(stoppedWorkers, other.stoppedWorkers),
                revoked || other.revoked);
    }

    private static <T> Set<T> union(Set<T> some, Set<T> others) {
        return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
    }
}
