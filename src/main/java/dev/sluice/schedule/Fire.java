package dev.sluice.schedule;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.state.Commit;
import java.util.Collection;
import java.util.function.Function;

/** Submits a schedule's work, in the producers' line. */
record Fire<T>(ScheduledWork work, Function<Commit, T> fire) implements Command<T> {

    @Override
    public Collection<String> locks() {
        return work.locks();
    }

    @Override
    public void expect(Commit commit) {
        work.expect(commit);
    }

    @Override
    public T apply(Commit commit) {
        return fire.apply(commit);
    }

    @Override
    public long bytes() {
        return work.bytes();
    }

    @Override
    public boolean takesRoom() {
        return true;
    }
}
