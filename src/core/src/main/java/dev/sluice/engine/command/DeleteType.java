package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Counts;
import dev.sluice.job.Refusal;
import dev.sluice.store.Locks;
import dev.sluice.store.StoredType;
import java.util.Collection;
import java.util.List;

/** Deletes a declared type that has no unfinished jobs. */
public record DeleteType(String name) implements Command<StoredType> {

    @Override
    public Collection<String> locks() {
        return List.of(Locks.TYPES);
    }

    @Override
    public StoredType apply(Commit commit) {
        StoredType type = commit.rows.types.get(name);
        if (type == null) {
            throw Unknown.type(commit.stored(), commit.environment.builtInTypes(), name, Refusal.Reason.NOT_FOUND);
        }

        long unfinished = commit.stored().counts().all().values().stream()
                .mapToLong(byType -> byType.getOrDefault(name, Counts.NONE).unfinished())
                .sum();
        if (unfinished > 0) {
            throw Refusal.wrongState(
                    "only a type with no unfinished jobs can be deleted; wait for or cancel them: " + unfinished);
        }
        commit.rows.types.put(name, null);
        return type;
    }
}
