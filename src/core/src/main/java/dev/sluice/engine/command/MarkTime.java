package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import java.time.Instant;

/** Notes what the store's clock shows, and gives that. */
public record MarkTime(String name) implements Command<Instant> {

    @Override
    public Instant apply(Commit commit) {
        commit.rows.marks.put(name, commit.now());
        return commit.now();
    }
}
