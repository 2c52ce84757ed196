package dev.sluice.engine;

import dev.sluice.engine.claim.Dispatch;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.ProcessDue;
import dev.sluice.engine.command.Settle;
import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Effects;
import dev.sluice.engine.state.NoRoom;
import dev.sluice.job.Job;
import dev.sluice.job.Refusal;
import dev.sluice.store.StoreUnavailableException;
import dev.sluice.store.TooMuch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jboss.logging.Logger;

/** What the engine does once a commit has gone through or failed: who is told, what is tried again, and when it next looks. */
final class AfterCommit implements Committer.Ends {
    private static final Logger LOG = Logger.getLogger(AfterCommit.class);
    private static final Duration AFTER_FAULT = Duration.ofMillis(500);
    private static final Duration LONGEST_TIMER = Duration.ofMinutes(1);

    /** A fault may pass, so a command is given up for its replacement only after so many. */
    private static final int FAULTS_BEFORE_REPLACING = 3;

    private final EngineState state;
    private final List<Listener> listeners;

    AfterCommit(EngineState state, List<Listener> listeners) {
        this.state = state;
        this.listeners = listeners;
    }

    @Override
    public void committed(Group group, Commit commit, Dispatch dispatch, long beganAt) {
        state.availability().confirmed();
        Effects effects = commit.effects;
        guarded(() -> effects.startable().forEach(state.dispatcher()::hint));
        listeners.forEach(listener -> guarded(() -> listener.committed(effects, commit.now())));
        guarded(() -> handBack(state.dispatcher().committed(dispatch), "nobody was there to take it"));
        for (Pending<?> pending : group.commands()) {
            state.health().succeeded(pending);
            guarded(() -> answerOrSeat(pending));
        }
        if (group.dispatches()) {
            dispatch.queues().forEach(state.health()::succeeded);
            // One whose jobs have gone meanwhile has no dispatch left to fail.
            commit.queues().stream()
                    .filter(queue -> queue.counts().queued() == 0)
                    .forEach(queue -> state.health().succeeded(queue.name()));
        }
        effects.stoppedWorkers.forEach(state.claimants()::answerAllOf);
        state.waiting().recheckKeys(effects.freed);
        effects.resized.forEach(state.waiting()::recheckAll);
        // Producers that wait for a queue which the commit met only on its way have not been tried.
        Set<String> named = group.locks();
        state.waiting()
                .recheck(effects.changedQueues.stream()
                        .filter(queue -> !named.contains(queue))
                        .toList());
        effects.wakeAt()
                .ifPresent(time -> state.timers().by(nanos(time, commit, beganAt), ProcessDue.class, this::processDue));
        dispatch.rateOpensAt()
                .forEach((queue, time) -> state.timers()
                        .by(
                                nanos(time, commit, beganAt),
                                queue,
                                () -> state.commands().recheck(queue)));
    }

    @Override
    public void unknown(List<Job> claimed) {
        handBack(claimed, "the store failed while it was being claimed");
    }

    @Override
    public void storeAway(List<Pending<?>> commands, StoreUnavailableException outage) {
        state.availability().lost(outage);
        state.commands().slowDown();
        commands.forEach(state.commands()::again);
        turnAway();
    }

    /** Answers all who would otherwise wait for the end of an outage. */
    void turnAway() {
        state.commands()
                .remove(pending -> !pending.insistent)
                .forEach(pending -> pending.answer.completeExceptionally(Availability.refusal()));
        state.waiting().turnAway(Availability.refusal());
        state.claimants().turnAway(Availability.refusal());
    }

    @Override
    public void refused(Pending<?> pending) {
        state.waiting().leave(pending);
        pending.reply();
    }

    @Override
    public void faulted(Pending<?> pending, Throwable fault) {
        if (pending.faults++ == 0) {
            LOG.errorf(
                    fault,
                    "A write to the store failed: %s",
                    pending.command.getClass().getSimpleName());
        }
        if (pending.faults == FAULTS_BEFORE_REPLACING) {
            pending.replace(fault);
        }
        if (pending.insistent) {
            state.health().faulted(pending);
        } else if (pending.faults > FAULTS_BEFORE_REPLACING
                || pending.command.instead(fault).isEmpty()) {
            state.waiting().leave(pending);
            pending.answer.completeExceptionally(forCaller(fault));
            return;
        }
        state.timers().after(AFTER_FAULT, () -> state.commands().again(pending));
    }

    @Override
    public void faulted(String queue, Throwable fault) {
        LOG.errorf(fault, "No job of the queue %s could be started", queue);
        state.health().faulted(queue);
        state.dispatcher().leaveOut(queue);
        state.timers().after(AFTER_FAULT.multipliedBy(2), () -> {
            state.dispatcher().takeBack(queue);
            state.commands().recheck(queue);
        });
    }

    /** Adds a command of the engine's own, which will come round again if it fails. */
    @SuppressWarnings("FutureReturnValueIgnored") // It only counts.
    void upkeep(Command<?> command) {
        Pending<?> pending = new Pending<>(command, false);
        pending.answer.whenComplete((value, failure) -> {
            if (failure == null) {
                state.health().succeeded(command.getClass());
                state.service().succeeded(command.getClass());
                return;
            }
            boolean byTheStore = failure instanceof Refusal && failure.getCause() == null;
            (byTheStore ? state.service() : state.health()).faulted(command.getClass());
            if (command instanceof ProcessDue) {
                // Another replica may do what was due, and then nothing would show that this one can again.
                state.timers().by(state.timers().now() + AFTER_FAULT.toNanos(), ProcessDue.class, this::processDue);
            }
        });
        state.commands().add(pending, state.timers().now());
    }

    private void processDue() {
        upkeep(new ProcessDue(state.availability()::upFor));
    }

    private void answerOrSeat(Pending<?> pending) {
        NoRoom full = pending.noRoom;
        if (full == null || pending.answer.isDone()) {
            state.waiting().leave(pending);
            pending.reply();
            return;
        }
        boolean inTime = state.timers().now() < pending.deadline(full);
        if (!inTime || !pending.mayWait || !state.waiting().seat(pending, full)) {
            state.waiting().leave(pending);
            if (!full.patience().isZero()) {
                // It may have kept later ones of its group out.
                state.waiting().recheck(full.place());
            }
            listeners.forEach(listener -> guarded(() -> listener.refused(full.queue())));
            pending.answer.completeExceptionally(
                    Refusal.full(full.getMessage() + (inTime ? ". Too many submits wait for room already" : "")));
        }
    }

    private void handBack(List<Job> claimed, String reason) {
        claimed.forEach(job -> state.commands()
                .add(
                        new Pending<>(Settle.release(job, reason), true),
                        state.timers().now()));
    }

    /** The store's clock can be set, so a time far off is looked at again on the way. */
    private static long nanos(Instant time, Commit commit, long beganAt) {
        Duration left = Duration.between(commit.now(), time);
        return beganAt
                + (left.isNegative()
                        ? 0
                        : left.compareTo(LONGEST_TIMER) > 0 ? LONGEST_TIMER.toNanos() : left.toNanos());
    }

    private static void guarded(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error fault) {
            LOG.error("A step after a commit failed", fault);
        }
    }

    private static RuntimeException forCaller(Throwable fault) {
        if (fault instanceof TooMuch) {
            return Refusal.tooLarge(
                    "the stored jobs that this request meets are too large to be read together; send fewer jobs at once");
        }
        return fault instanceof OutOfMemoryError ? Refusal.shortOfMemory(fault) : new IllegalStateException(fault);
    }
}
