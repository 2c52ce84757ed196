package dev.sluice.consumer;

import dev.sluice.job.Lane;
import dev.sluice.quarkus.Descriptors;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The room in this replica's lanes. A slot is a place for a job and a thread to start it on, and the two come back
 * apart: a report that waits for a download has given its thread back, and a handler that ignores its time-out still
 * has one. The lock guards every {@link Use}.
 */
@Singleton
public final class Slots {
    /** How many compute jobs may be under way for each thread, since some only wait for their input. */
    private static final int COMPUTE_JOBS_PER_THREAD = 8;

    private static final class Use {
        final int maxJobs;
        final int maxThreads;
        int jobs;
        int threads;
        boolean storedJobsWait;
        boolean lambdaCameLast;

        Use(int maxJobs, int maxThreads) {
            this.maxJobs = maxJobs;
            this.maxThreads = maxThreads;
        }

        int room() {
            return Math.max(0, Math.min(maxJobs - jobs, maxThreads - threads));
        }

        boolean take() {
            if (room() == 0) {
                return false;
            }
            jobs++;
            threads++;
            return true;
        }
    }

    private final Map<Lane, Use> lanes = new EnumMap<>(Lane.class);
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    /** A job that cannot have a socket waits in its queue, where its time-out does not run. */
    @Inject
    Slots(ConsumerLimits limits, Descriptors descriptors) {
        this(Math.min(limits.waiting(), descriptors.forCalls()), limits.compute(), limits.dedicated());
    }

    Slots(int waiting, int compute, int dedicated) {
        lanes.put(Lane.WAITING, new Use(waiting, waiting));
        lanes.put(Lane.COMPUTE, new Use(compute * COMPUTE_JOBS_PER_THREAD, compute));
        lanes.put(Lane.DEDICATED, new Use(dedicated, dedicated));
    }

    /** Jobs for the waiting lane, threads for the others. */
    public synchronized int size(Lane lane) {
        return use(lane).maxThreads;
    }

    /** How much of {@link #size} is taken. */
    public synchronized int busy(Lane lane) {
        Use use = use(lane);
        return lane == Lane.WAITING ? use.jobs : Math.min(use.threads, use.maxThreads);
    }

    public synchronized boolean isIdle() {
        return lanes.values().stream().allMatch(use -> use.jobs == 0 && use.threads == 0);
    }

    /** A running job asks for one more thread. It queues in the pool, and no new job starts ahead of it. */
    synchronized void takeThread(Lane lane) {
        use(lane).threads++;
    }

    void freeThread(Lane lane) {
        free(lane, 0, 1);
    }

    void freeJob(Lane lane) {
        free(lane, 1, 0);
    }

    /** The listener runs, without the lock, whenever there may be more room. */
    void onFree(Runnable listener) {
        listeners.add(listener);
    }

    /** How many more jobs could start. */
    synchronized int room(Lane lane) {
        return use(lane).room();
    }

    /** Takes a slot for a stored job, if there is one. */
    synchronized boolean reserve(Lane lane) {
        boolean taken = use(lane).take();
        use(lane).lambdaCameLast &= !taken;
        return taken;
    }

    /** Gives back reserved slots that no job took. */
    void unreserve(Lane lane, int slots) {
        if (slots > 0) {
            free(lane, slots, slots);
        }
    }

    /** Takes a slot for a lambda, unless it is the turn of the stored jobs. */
    synchronized boolean reserveForLambda(Lane lane) {
        Use use = use(lane);
        if ((use.storedJobsWait && use.lambdaCameLast) || !use.take()) {
            return false;
        }
        use.lambdaCameLast = true;
        return true;
    }

    synchronized boolean storedJobsWait() {
        return use(Lane.WAITING).storedJobsWait
                || use(Lane.COMPUTE).storedJobsWait
                || use(Lane.DEDICATED).storedJobsWait;
    }

    /** While they do, lambdas take turns with them. */
    void storedJobsWait(Lane lane, boolean wait) {
        boolean lambdasTurn;
        synchronized (this) {
            lambdasTurn = use(lane).storedJobsWait && !wait;
            use(lane).storedJobsWait = wait;
        }
        if (lambdasTurn) {
            listeners.forEach(Runnable::run);
        }
    }

    private void free(Lane lane, int jobs, int threads) {
        synchronized (this) {
            use(lane).jobs -= jobs;
            use(lane).threads -= threads;
        }
        listeners.forEach(Runnable::run);
    }

    private Use use(Lane lane) {
        return Objects.requireNonNull(lanes.get(lane));
    }
}
