package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** Notes what the store's clock shows, and gives that. */
public record Mark(String name) implements Command<Instant> {

    @Override
    public Collection<String> locks() {
        return List.of();
    }

    @Override
    public Instant apply(Commit commit) {
        commit.rows().marks.put(name, commit.now());
        return commit.now();
    }
}
