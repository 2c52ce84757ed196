package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;

/** Ends a worker's waiting polls on every replica. To hang up is not enough, since a proxy may not pass that on. */
public record StopPolls(String worker) implements Command<String> {

    @Override
    public String apply(Commit commit) {
        commit.effects.stoppedWorkers.add(worker);
        return worker;
    }
}
