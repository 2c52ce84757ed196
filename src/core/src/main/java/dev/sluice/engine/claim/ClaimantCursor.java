package dev.sluice.engine.claim;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The claimants for one type of one queue, in the order that they are served. Each is filled before the next. */
final class ClaimantCursor {
    private final List<Set<Claimant>> groups;
    private final Function<Claimant, Allocation> allocations;
    private final Iterator<Set<Claimant>> group;
    private Iterator<Claimant> rest = Collections.emptyIterator();
    private @Nullable Allocation current;

    ClaimantCursor(List<Set<Claimant>> groups, Function<Claimant, Allocation> allocations) {
        this.groups = groups;
        this.allocations = allocations;
        group = groups.iterator();
    }

    int room(int enough) {
        int room = 0;
        for (Set<Claimant> claimants : groups) {
            room += Claimants.room(claimants, enough - room);
        }
        return room;
    }

    /** The first that has room left. */
    @Nullable
    Allocation next() {
        while (current == null || current.room <= 0) {
            while (!rest.hasNext()) {
                if (!group.hasNext()) {
                    return null;
                }
                rest = group.next().iterator();
            }
            current = allocations.apply(rest.next());
        }
        return current;
    }
}
