package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.store.Locks;
import dev.sluice.store.StatsTable;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** Deletes the figures that have been too old for this long. */
public record ForgetStats(Duration margin) implements Command<Boolean> {
    @Override
    public Collection<String> locks() {
        return List.of(Locks.OLD_STATS);
    }

    @Override
    public Boolean apply(Commit commit) {
        for (StatsTable.Span span : StatsTable.Span.values()) {
            commit.rows.forgetStats(span, span.oldest(commit.now().minus(margin)));
        }
        return true;
    }
}
