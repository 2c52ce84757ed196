package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.KeyState;
import dev.sluice.engine.state.QueueState;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.Refusal;
import dev.sluice.store.StoredKey;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes one key's own settings.
 *
 * @param limits null to keep them
 * @param paused null to keep it. Resuming also ends the pause of a failed job
 */
public record EditKey(
        StoredKey.Id id,
        @Nullable KeyLimits limits,
        @Nullable Boolean paused) implements Command<Boolean> {

    @Override
    public Collection<String> locks() {
        return List.of(id.queue());
    }

    @Override
    public void prefetch(Commit commit) {
        commit.prefetchKey(id);
    }

    @Override
    public Boolean apply(Commit commit) {
        QueueState queue = commit.queue(id.queue());
        queue.require(Refusal.Reason.NOT_FOUND);
        KeyState key = queue.key(id.key());
        StoredKey.Control control = key.rules().control();
        // A PUT of what a read gave must not turn a failed job's pause into one by hand.
        if (paused != null && (!paused || limits == null || !key.rules().isPaused())) {
            control = control.withPause(paused, paused ? control.failedJob() : null);
        }
        key.control(limits == null ? control : control.withLimits(limits));
        return key.rules().isPaused();
    }
}
