package dev.sluice.job;

import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The queues that a caller may see and touch, or that a claim asks for.
 *
 * @param names null for all
 */
public record QueueScope(@Nullable Set<String> names) {
    public static final QueueScope ALL = new QueueScope(null);

    public static QueueScope of(@Nullable Collection<String> names) {
        return names == null ? ALL : new QueueScope(Set.copyOf(names));
    }

    public boolean isAll() {
        return names == null;
    }

    public boolean allowsAll(Collection<String> queues) {
        return names == null || names.containsAll(queues);
    }

    public boolean allows(String queue) {
        return names == null || names.contains(queue);
    }

    public void check(String queue) {
        if (!allows(queue)) {
            throw new Refusal(Refusal.Reason.FORBIDDEN, "this token may not use the queue " + queue);
        }
    }
}
