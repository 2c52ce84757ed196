package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import java.util.Collection;
import java.util.List;

/** Finds where jobs could start and what falls due next, whoever stored them and whatever news was lost. */
public record Survey() implements Command<Boolean> {

    @Override
    public Collection<String> locks() {
        return List.of();
    }

    @Override
    public Boolean apply(Commit commit) {
        commit.aftermath().survey();
        return true;
    }
}
