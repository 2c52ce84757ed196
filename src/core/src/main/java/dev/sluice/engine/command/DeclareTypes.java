package dev.sluice.engine.command;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Rows;
import dev.sluice.job.Limits;
import dev.sluice.job.Policy;
import dev.sluice.job.Refusal;
import dev.sluice.store.Locks;
import dev.sluice.store.StoredType;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Declares types that workers run.
 *
 * @param policy their jobs' defaults; null to leave those that exist as they are
 */
public record DeclareTypes(
        Collection<String> names, @Nullable Policy policy) implements Command<Boolean> {

    @Override
    public void prefetch(Commit commit) {
        names.forEach(commit.rows.types::prefetch);
    }

    @Override
    public Boolean apply(Commit commit) {
        Rows<String, StoredType> types = commit.rows.types;
        long missing = names.stream().filter(name -> types.get(name) == null).count();
        if (missing == 0 && policy == null) {
            return false;
        }
        commit.lock(List.of(Locks.TYPES));
        if (missing > 0 && commit.flushed().types().size() + missing > Limits.TYPES) {
            throw Refusal.tooLarge("there may be " + Limits.TYPES + " types; delete some that are no longer used");
        }
        for (String name : names) {
            StoredType old = types.get(name);
            if (old == null || policy != null) {
                types.put(
                        name,
                        new StoredType(
                                old == null ? commit.nextSeq() : old.seq(), requireNonNullElse(policy, Policy.NONE)));
            }
        }
        return true;
    }
}
