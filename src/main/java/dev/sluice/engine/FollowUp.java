package dev.sluice.engine;

import dev.sluice.engine.claim.Round;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.Expire;
import dev.sluice.engine.command.Finish;
import dev.sluice.engine.state.Aftermath;
import dev.sluice.engine.state.Commit;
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
final class FollowUp implements Committer.Ends {
    private static final Logger LOG = Logger.getLogger(FollowUp.class);
    private static final Duration AFTER_FAULT = Duration.ofMillis(500);
    private static final Duration LONGEST_TIMER = Duration.ofMinutes(1);

    /** A fault may pass, so a command is given up for its replacement only after so many. */
    private static final int FAULTS_BEFORE_REPLACING = 3;

    private final Parts parts;
    private final List<Listener> listeners;

    FollowUp(Parts parts, List<Listener> listeners) {
        this.parts = parts;
        this.listeners = listeners;
    }

    @Override
    public void committed(Group group, Commit commit, Round round, long beganAt) {
        parts.availability().confirmed();
        Aftermath aftermath = commit.aftermath();
        guarded(() -> aftermath.startable().forEach(parts.dispatcher()::hint));
        listeners.forEach(listener -> guarded(() -> listener.committed(aftermath, commit.now())));
        guarded(() -> handBack(parts.dispatcher().committed(round), "nobody was there to take it"));
        for (Pending<?> pending : group.commands()) {
            parts.health().succeeded(pending);
            guarded(() -> answerOrSeat(pending));
        }
        if (group.deals()) {
            round.queues().forEach(parts.health()::succeeded);
            // One whose jobs have gone meanwhile has no deal left to fail.
            commit.queues().stream()
                    .filter(queue -> queue.counts().queued() == 0)
                    .forEach(queue -> parts.health().succeeded(queue.name()));
        }
        aftermath.stoppedWorkers().forEach(parts.polls()::answerAllOf);
        parts.waiting().stirKeys(aftermath.freed());
        aftermath.resized().forEach(parts.waiting()::stirAll);
        // Producers that wait for a queue which the commit met only on its way have not been tried.
        Set<String> named = group.locks();
        parts.waiting()
                .stir(aftermath.changedQueues().stream()
                        .filter(queue -> !named.contains(queue))
                        .toList());
        aftermath
                .wakeAt()
                .ifPresent(time -> parts.timers().by(nanos(time, commit, beganAt), Expire.class, this::expire));
        round.rateOpensAt()
                .forEach((queue, time) -> parts.timers()
                        .by(
                                nanos(time, commit, beganAt),
                                queue,
                                () -> parts.agenda().stir(queue)));
    }

    @Override
    public void unknown(List<Job> claimed) {
        handBack(claimed, "the store failed while it was being claimed");
    }

    @Override
    public void storeAway(List<Pending<?>> commands, StoreUnavailableException outage) {
        parts.availability().lost(outage);
        parts.agenda().slowDown();
        commands.forEach(parts.agenda()::again);
        turnAway();
    }

    /** Answers all who would otherwise wait for the end of an outage. */
    void turnAway() {
        parts.agenda()
                .remove(pending -> !pending.insistent)
                .forEach(pending -> pending.answer.completeExceptionally(Availability.refusal()));
        parts.waiting().turnAway(Availability.refusal());
        parts.polls().turnAway(Availability.refusal());
    }

    @Override
    public void refused(Pending<?> pending) {
        parts.waiting().leave(pending);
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
            parts.health().faulted(pending);
        } else if (pending.faults > FAULTS_BEFORE_REPLACING
                || pending.command.instead(fault).isEmpty()) {
            parts.waiting().leave(pending);
            pending.answer.completeExceptionally(forCaller(fault));
            return;
        }
        parts.timers().after(AFTER_FAULT, () -> parts.agenda().again(pending));
    }

    @Override
    public void faulted(String queue, Throwable fault) {
        LOG.errorf(fault, "No job of the queue %s could be started", queue);
        parts.health().faulted(queue);
        parts.dispatcher().suspend(queue);
        parts.timers().after(AFTER_FAULT.multipliedBy(2), () -> {
            parts.dispatcher().resume(queue);
            parts.agenda().stir(queue);
        });
    }

    /** Adds a command of the engine's own, which will come round again if it fails. */
    @SuppressWarnings("FutureReturnValueIgnored") // It only counts.
    void upkeep(Command<?> command) {
        Pending<?> pending = new Pending<>(command, false);
        pending.answer.whenComplete((value, failure) -> {
            if (failure == null) {
                parts.health().succeeded(command.getClass());
                parts.service().succeeded(command.getClass());
                return;
            }
            boolean byTheStore = failure instanceof Refusal && failure.getCause() == null;
            (byTheStore ? parts.service() : parts.health()).faulted(command.getClass());
            if (command instanceof Expire) {
                // Another replica may do what was due, and then nothing would show that this one can again.
                parts.timers().by(parts.timers().now() + AFTER_FAULT.toNanos(), Expire.class, this::expire);
            }
        });
        parts.agenda().add(pending, parts.timers().now());
    }

    private void expire() {
        upkeep(new Expire(parts.availability()::upFor));
    }

    private void answerOrSeat(Pending<?> pending) {
        NoRoom full = pending.noRoom;
        if (full == null || pending.answer.isDone()) {
            parts.waiting().leave(pending);
            pending.reply();
            return;
        }
        boolean inTime = parts.timers().now() < pending.deadline(full);
        if (!inTime || !pending.mayWait || !parts.waiting().seat(pending, full)) {
            parts.waiting().leave(pending);
            if (!full.patience().isZero()) {
                // It may have kept later ones of its group out.
                parts.waiting().stir(full.place());
            }
            listeners.forEach(listener -> guarded(() -> listener.refused(full.queue())));
            pending.answer.completeExceptionally(
                    Refusal.full(full.getMessage() + (inTime ? ". Too many submits wait for room already" : "")));
        }
    }

    private void handBack(List<Job> claimed, String reason) {
        claimed.forEach(job -> parts.agenda()
                .add(
                        new Pending<>(Finish.handBack(job, reason), true),
                        parts.timers().now()));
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
