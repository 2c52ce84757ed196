package dev.sluice.engine;

import dev.sluice.engine.claim.Claimant;
import dev.sluice.engine.claim.Poll;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.Survey;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.Refusal;
import dev.sluice.store.JobStore;
import dev.sluice.store.News;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Group commit. Any thread hands in commands and polls; one thread calls {@link #step}, which puts all that is waiting
 * into one transaction and answers after it. Answers complete on that thread, so what follows them must be quick.
 */
public final class Engine {
    private static final Duration SURVEY_EVERY = Duration.ofSeconds(1);

    /** How many may wait: commands for room, in number and in bytes, and polls for jobs. */
    public record Bounds(int producers, long producerBytes, int polls) {}

    private final Queue<Runnable> inbox = new ConcurrentLinkedQueue<>();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final Parts parts;
    private final FollowUp followUp;
    private final Committer committer;
    private volatile Runnable onWake = () -> {};
    private volatile boolean draining;
    private volatile boolean stopped;

    /**
     * An engine that does nothing until it is stepped.
     *
     * @param nanos a clock that is never set
     */
    public Engine(JobStore store, Environment environment, Bounds bounds, LongSupplier nanos) {
        parts = Parts.of(bounds, nanos, this::execute);
        followUp = new FollowUp(parts, listeners);
        committer = new Committer(store, environment, parts, followUp);
        inbox.add(this::survey);
    }

    /** In an outage it fails at once. Cancelling the answer of a command that waits for room gives up its place. */
    public <T> CompletableFuture<T> submit(Command<T> command) {
        return submit(command, true);
    }

    /** With {@code mayWait} false, a command that finds no room is refused as when the waiting room is full. */
    public <T> CompletableFuture<T> submit(Command<T> command, boolean mayWait) {
        return enter(List.of(new Pending<>(command, false, mayWait)), null).get(0);
    }

    /** Hands in commands together, so that they share a commit; and with them a poll, which that commit can answer. */
    public <T> List<CompletableFuture<T>> submitAll(List<? extends Command<T>> commands, @Nullable Poll poll) {
        return enter(
                commands.stream().map(command -> new Pending<T>(command, false)).toList(), poll);
    }

    /** For what nobody could send again, such as an outcome: it is kept through an outage, until it is written. */
    public <T> CompletableFuture<T> insist(Command<T> command) {
        Pending<T> pending = new Pending<>(command, true);
        execute(() -> parts.agenda().add(pending, parts.timers().now()));
        return pending.answer;
    }

    /** Gives a claimant jobs whenever it has room. */
    public void serve(Claimant claimant) {
        execute(() -> parts.dispatcher().serve(claimant));
    }

    /** Takes in what another replica has done. */
    public void hear(News news) {
        execute(() -> {
            news.startable().forEach(parts.dispatcher()::hint);
            parts.waiting().stir(news.changed());
            parts.waiting().stirKeys(news.freed());
            news.stoppedWorkers().forEach(parts.polls()::answerAllOf);
        });
    }

    public void listen(Listener listener) {
        listeners.add(listener);
    }

    /** Asks for a step soon. */
    public void wake() {
        onWake.run();
    }

    /** From now on nothing that takes room is accepted, no poll gets a job, and all that wait are answered. */
    public void drain() {
        draining = true;
        execute(parts.polls()::answerAll);
    }

    public boolean isDraining() {
        return draining;
    }

    public boolean isStoreUp() {
        return parts.availability().isUp();
    }

    /** False while the store keeps turning timers down, which it can do although it takes other writes. */
    public boolean isServed() {
        return parts.service().isGood();
    }

    /** Makes at most one group's commit. Says in how many nanoseconds the next step is due, unless it is woken sooner. */
    public long step() {
        parts.availability().stepped();
        for (Runnable task = inbox.poll(); task != null; task = inbox.poll()) {
            task.run();
        }
        parts.timers().runDue();
        if (draining) {
            parts.agenda()
                    .remove(pending -> pending.command.takesRoom())
                    .forEach(pending -> pending.answer.completeExceptionally(Refusal.draining()));
            parts.waiting().turnAway(Refusal.draining());
        }
        long pause = parts.availability().nanosToNextTry();
        if (pause > 0) {
            followUp.turnAway();
            return pause;
        }
        boolean committed = commitNext();
        parts.polls().answerOverdue();
        return committed ? 0 : parts.timers().nanosToNext();
    }

    void onWake(Runnable wake) {
        onWake = wake;
    }

    void stop() {
        stopped = true;
    }

    boolean isHealthy() {
        return parts.health().isGood();
    }

    private boolean commitNext() {
        if (!isStoreUp()) {
            committer.commit(new Group(parts.agenda().nextGroup(), List.of(), false));
            return true;
        }
        Set<String> queues = parts.dispatcher().wanted(!parts.agenda().isEmpty());
        if (queues.isEmpty() && parts.agenda().isEmpty()) {
            return false;
        }
        queues.addAll(parts.agenda().takeStirred());
        Group group = new Group(parts.agenda().nextGroup(), queues, true);
        group.commands().addAll(parts.waiting().callUp(group.locks()));
        group.commands().sort(Pending.ORDER);
        committer.commit(group);
        return true;
    }

    private <T> List<CompletableFuture<T>> enter(List<Pending<T>> all, @Nullable Poll poll) {
        if (stopped || !isStoreUp()) {
            refuse(all, poll, Availability.refusal());
        } else {
            execute(() -> admit(all, poll));
        }
        return all.stream().map(pending -> pending.answer).toList();
    }

    private void admit(List<? extends Pending<?>> commands, @Nullable Poll poll) {
        // A poll that brings outcomes is never refused, since a refusal must store nothing.
        if (poll != null && commands.isEmpty() && draining) {
            refuse(commands, poll, Refusal.draining());
        } else if (poll != null
                && commands.isEmpty()
                && parts.polls().isFull()
                && !poll.request().patience().isZero()) {
            refuse(commands, poll, Refusal.full("too many polls wait for jobs already; try again"));
        } else {
            commands.forEach(
                    pending -> parts.agenda().add(pending, parts.timers().now()));
            if (poll != null && draining) {
                poll.answer().complete(List.of());
            } else if (poll != null) {
                parts.polls().add(poll, !parts.polls().isFull());
            }
        }
    }

    private static void refuse(List<? extends Pending<?>> commands, @Nullable Poll poll, Refusal refusal) {
        commands.forEach(pending -> pending.answer.completeExceptionally(refusal));
        if (poll != null) {
            poll.answer().completeExceptionally(refusal);
        }
    }

    /** News can be lost, and the replica that set a timer can die. */
    private void survey() {
        parts.timers().after(SURVEY_EVERY, this::survey);
        followUp.upkeep(new Survey());
        parts.waiting().stirSome();
    }

    private void execute(Runnable task) {
        inbox.add(task);
        wake();
    }
}
