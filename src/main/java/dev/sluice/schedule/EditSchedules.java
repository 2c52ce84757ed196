package dev.sluice.schedule;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.state.Commit;
import dev.sluice.store.Locks;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** A change to the schedules alone. It refuses, if it does, before it writes. */
record EditSchedules<T>(Function<Commit, T> edit) implements Command<T> {

    @Override
    public Collection<String> locks() {
        return List.of(Locks.SCHEDULES);
    }

    @Override
    public T apply(Commit commit) {
        return edit.apply(commit);
    }
}
