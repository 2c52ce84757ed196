package dev.sluice.engine;

import dev.sluice.engine.claim.Dispatch;
import dev.sluice.engine.claim.Dispatcher;
import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Environment;
import dev.sluice.engine.state.MoreLocks;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.store.ConflictException;
import dev.sluice.store.JobStore;
import dev.sluice.store.Locks;
import dev.sluice.store.News;
import dev.sluice.store.QueueType;
import dev.sluice.store.StoreFullException;
import dev.sluice.store.StoreUnavailableException;
import dev.sluice.store.TooMuch;
import dev.sluice.store.Transaction;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Commits a group, and gives each fault its class:
 *
 * <ul>
 *   <li>A command that refuses fails alone, and changes nothing.
 *   <li>A store that is away fails the whole group.
 *   <li>A {@linkplain FullStore full one} fails only what does not fit.
 *   <li>A group whose rows are {@link TooMuch} for the heap is done in smaller parts.
 *   <li>Any other fault is narrowed down to one command or one queue's dispatch, and the rest of the group goes on.
 * </ul>
 */
final class Committer {
    private static final Logger LOG = Logger.getLogger(Committer.class);

    /** After so many tries a group takes every lock, so that it cannot meet new queues for ever. */
    private static final int TRIES_WITH_FEW_LOCKS = 3;

    private static final int TRIES_AGAINST_CONFLICTS = 8;

    private static final int MOST_AT_ONCE = 1 << 15;
    private static final int AT_ONCE_WHEN_FULL = 16;

    /** Who hears how each part of a group ended. */
    interface Ends {
        void committed(Group group, Commit commit, Dispatch dispatch, long beganAt);

        /**
         * A commit has failed, or its answer was lost.
         *
         * @param claimed the jobs that it would have started, which may be running all the same
         */
        void unknown(List<Job> claimed);

        void storeAway(List<Pending<?>> commands, StoreUnavailableException outage);

        void refused(Pending<?> command);

        void faulted(Pending<?> command, Throwable fault);

        void faulted(String queue, Throwable fault);
    }

    private final JobStore store;
    private final Environment environment;
    private final Dispatcher dispatcher;
    private final WaitingRoom waiting;
    private final Availability availability;
    private final Timers timers;
    private final Ends ends;
    private final FullStore full;
    private @Nullable StoreUnavailableException outage;

    /** Whether a part of this group has found no room, so that only callers' commands are still worth a try. */
    private boolean cramped;

    /** See {@link Commit#atOnce}. It grows again with each group. */
    private int atOnce = MOST_AT_ONCE;

    Committer(JobStore store, Environment environment, EngineState state, Ends ends) {
        this.store = store;
        this.environment = environment;
        this.ends = ends;
        dispatcher = state.dispatcher();
        waiting = state.waiting();
        availability = state.availability();
        timers = state.timers();
        full = new FullStore(state);
    }

    void commit(Group group) {
        outage = null;
        atOnce = Math.min(MOST_AT_ONCE, 2 * atOnce);
        cramped = false;
        run(store.isFull() ? full.withoutNewJobs(group) : group);
    }

    private void run(Group group) {
        if (outage != null) {
            ends.storeAway(group.commands(), outage);
            return;
        }
        if (cramped && group.commands().stream().allMatch(pending -> pending.insistent)) {
            full.putOff(group);
            return;
        }
        if (group.commands().size() > atOnce) {
            runInHalves(group);
            return;
        }
        Set<String> locks = group.locks();
        for (int tries = 1; ; tries++) {
            Dispatch dispatch = dispatcher.dispatch(group.dispatches());
            long beganAt = timers.now();
            Commit commit;
            try {
                commit = store.write(
                        tries > TRIES_WITH_FEW_LOCKS ? Locks.ALL : new Locks(locks),
                        transaction -> apply(transaction, group, locks, dispatch));
            } catch (RuntimeException | Error failure) {
                List<Job> claimed = dispatch.abandon();
                if (failure instanceof MoreLocks more) {
                    locks.addAll(more.names());
                } else if (failure instanceof TooMuch large && atOnce > 1) {
                    atOnce = large.fewerThan(atOnce);
                    run(group);
                    return;
                } else if (!(failure instanceof ConflictException) || tries >= TRIES_AGAINST_CONFLICTS) {
                    ends.unknown(claimed);
                    failed(group, dispatch, failure);
                    return;
                }
                continue;
            }
            ends.committed(group, commit, dispatch, beganAt);
            return;
        }
    }

    private Commit apply(Transaction transaction, Group group, Set<String> locks, Dispatch dispatch) {
        Commit commit = new Commit(transaction, environment, atOnce);
        locks.forEach(commit::prefetchQueue);
        group.apply(commit, waiting, timers.now());
        if (!availability.isUp()) {
            // An empty transaction succeeds on a full disk, and waits for no standby, so this one is given something to
            // write.
            commit.rows.marks.put("probe", commit.now());
        }
        dispatch.start(commit, group.queues());
        commit.close();
        dispatch.review(commit);
        if (store.replicas().isPresent()) {
            Set<String> changed = commit.effects.changedQueues;
            Set<QueueType> startable = dispatcher.news(dispatch, changed);
            Set<String> stopped = commit.effects.stoppedWorkers;
            if (!changed.isEmpty() || !startable.isEmpty() || !stopped.isEmpty()) {
                transaction.announce(
                        new News(changed, startable, commit.effects.freed, stopped, commit.effects.isRevoked()));
            }
        }
        return commit;
    }

    private void failed(Group group, Dispatch dispatch, Throwable failure) {
        List<Pending<?>> commands = group.commands();
        if (failure instanceof Group.Spoiled spoiled) {
            ends.refused(spoiled.by);
            run(group.with(commands.stream()
                    .filter(pending -> !pending.equals(spoiled.by))
                    .toList()));
        } else if (failure instanceof StoreUnavailableException away
                && !(away.isTooSlow() && isOneLargeCommand(commands))) {
            outage = away;
            ends.storeAway(commands, away);
        } else if (failure instanceof StoreFullException && isIndivisible(group)) {
            foundNoRoom(group);
        } else if (group.dispatches() && commands.isEmpty() && group.queues().size() == 1) {
            ends.faulted(group.queues().iterator().next(), failure);
        } else if (group.dispatches()) {
            Set<String> queues = new LinkedHashSet<>(group.queues());
            queues.addAll(dispatch.queues());
            run(new Group(commands, List.of(), false));
            queues.forEach(queue -> run(new Group(List.of(), List.of(queue), true)));
        } else if (commands.size() > 1) {
            runInHalves(group);
        } else if (commands.size() == 1) {
            ends.faulted(commands.get(0), failure);
        } else {
            if (!(failure instanceof StoreFullException)) {
                LOG.error("An empty commit failed", failure);
            }
            outage = new StoreUnavailableException(failure);
            ends.storeAway(commands, outage);
        }
    }

    private static boolean isIndivisible(Group group) {
        return group.dispatches()
                ? group.commands().isEmpty() && group.queues().size() == 1
                : group.commands().size() == 1;
    }

    /** A delete overwrites its jobs, and so needs room for as many as it takes at once. */
    private void foundNoRoom(Group group) {
        if (atOnce > 1) {
            atOnce = atOnce > AT_ONCE_WHEN_FULL ? AT_ONCE_WHEN_FULL : 1;
            run(group);
        } else {
            cramped = true;
            full.putOff(group);
        }
    }

    private void runInHalves(Group group) {
        List<Pending<?>> commands = group.commands();
        run(group.with(commands.subList(0, commands.size() / 2)));
        run(group.with(commands.subList(commands.size() / 2, commands.size())));
    }

    /** The store would give it up however often it came. A caller can be told to try again, but nobody else. */
    private static boolean isOneLargeCommand(List<Pending<?>> commands) {
        return commands.size() == 1
                && commands.get(0).insistent
                && commands.get(0).command.bytes() > Limits.MIB;
    }
}
