package dev.sluice.schedule;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.state.Commit;
import dev.sluice.job.Names;
import dev.sluice.store.Locks;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** A change to these schedules, and to nothing else. */
record EditSchedules<T>(Collection<String> names, Function<Commit, T> edit) implements Command<T> {

    @Override
    public Collection<String> locks() {
        return List.of(Locks.SCHEDULES);
    }

    @Override
    public void prefetch(Commit commit) {
        names.stream().filter(Names::isName).forEach(commit.rows.schedules::prefetch);
    }

    @Override
    public T apply(Commit commit) {
        return edit.apply(commit);
    }
}
