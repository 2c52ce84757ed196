package dev.sluice.engine.state;

import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.Job;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueLimits;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What every commit of one replica shares.
 *
 * @param replica this process's name in the store
 * @param defaults the limits of a queue that was given none
 * @param builtInTypes those that this replica has handlers for. They need no declaring
 * @param random for ids and jitter
 * @param secrets for claims, which must not follow from the ids
 * @param lastTurn see {@link Commit#nextTurn}
 */
public record Environment(
        String replica,
        QueueLimits defaults,
        List<String> builtInTypes,
        Callbacks callbacks,
        RandomGenerator random,
        RandomGenerator secrets,
        AtomicLong lastTurn) {

    public boolean isBuiltIn(String type) {
        return builtInTypes.contains(type);
    }

    /** Makes the job that tells a callback of an end. */
    public interface Callbacks {
        NewJob of(Callback callback, Job ended);

        NewJob of(Callback callback, Batch ended, String queue, @Nullable Job last);
    }
}
