package dev.sluice.engine;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.NoRoom;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What one commit is to do.
 *
 * @param queues those that it looks at beside its commands' own
 * @param dispatches whether it starts jobs
 */
record Group(List<Pending<?>> commands, Collection<String> queues, boolean dispatches) {

    /** A command has refused after it had changed something, so the group is tried without it. */
    static final class Spoiled extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Pending<?> by;

        Spoiled(Pending<?> by) {
            super(null, null, false, false);
            this.by = by;
        }
    }

    Set<String> locks() {
        Set<String> locks = new HashSet<>(queues);
        commands.forEach(pending -> locks.addAll(pending.command.locks()));
        return locks;
    }

    Group with(List<Pending<?>> others) {
        return new Group(others, queues, dispatches);
    }

    /** Reads what all the commands need, and applies each. One that has to wait holds its place against later ones. */
    void apply(Commit commit, WaitingRoom waiting, long now) {
        commands.forEach(pending -> pending.command.prefetch(commit));
        Set<NoRoom.Place> held = new HashSet<>();
        for (Pending<?> pending : commands) {
            commit.room.behind(place -> held.contains(place) || waiting.isAheadOf(pending, place));
            if (!pending.apply(commit)) {
                throw new Spoiled(pending);
            }
            NoRoom full = pending.noRoom;
            if (full != null && now < pending.deadline(full)) {
                held.add(full.place());
            }
        }
    }
}
