package dev.sluice.engine.state;

import java.util.Collection;

/** A commit has met queues that it does not hold. Locks are only taken at the start, so it begins again with these too. */
public final class MoreLocks extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Collection<String> names;

    MoreLocks(Collection<String> names) {
        super(null, null, false, false);
        this.names = names;
    }

    public Collection<String> names() {
        return names;
    }
}
