package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;

/** Finds where jobs could start and what falls due next, whoever stored them and whatever news was lost. */
public record FindWork() implements Command<Boolean> {

    @Override
    public Boolean apply(Commit commit) {
        commit.effects.findWork();
        return true;
    }
}
