package dev.sluice.engine;

import dev.sluice.engine.claim.Claimant;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.FindWork;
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
 * Group commit. Any thread hands in commands and claimants; one thread calls {@link #step}, which puts all that is waiting
 * into one transaction and answers after it. Answers complete on that thread, so what follows them must be quick.
 */
public final class Engine {
    private static final Duration FIND_WORK_EVERY = Duration.ofSeconds(1);

    /** How many commands may wait for room, in number and in bytes. */
    public record Bounds(int producers, long producerBytes) {}

    private final Queue<Runnable> inbox = new ConcurrentLinkedQueue<>();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final EngineState state;
    private final AfterCommit afterCommit;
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
        state = EngineState.of(bounds, nanos, this::execute);
        afterCommit = new AfterCommit(state, listeners);
        committer = new Committer(store, environment, state, afterCommit);
        inbox.add(this::findWork);
    }

    /** In an outage it fails at once. Cancelling the answer of a command that waits for room gives up its place. */
    public <T> CompletableFuture<T> submit(Command<T> command) {
        return enter(List.of(new Pending<>(command, false)), null).get(0);
    }

    /** As {@link #submit}, for a caller. One that cannot be held is refused where it would wait for room. */
    public <T> CompletableFuture<T> run(Caller caller, Command<T> command) {
        boolean mayWait = !command.takesRoom() || caller.allowance().mayWait(0);
        return caller.await(
                enter(List.of(new Pending<>(command, false, mayWait)), null).get(0));
    }

    /** Hands in commands together, so that they share a commit; and with them a claimant, which that commit can serve. */
    public <T> List<CompletableFuture<T>> submitAll(List<? extends Command<T>> commands, @Nullable Claimant claimant) {
        return enter(
                commands.stream().map(command -> new Pending<T>(command, false)).toList(), claimant);
    }

    /** For what nobody could send again, such as an outcome: it is kept through an outage, until it is written. */
    public <T> CompletableFuture<T> insist(Command<T> command) {
        Pending<T> pending = new Pending<>(command, true);
        execute(() -> state.commands().add(pending, state.timers().now()));
        return pending.answer;
    }

    /** Gives a claimant jobs whenever it has room, until it is done. It is kept through an outage, if it stays. */
    public void serve(Claimant claimant) {
        execute(() -> admit(List.of(), claimant));
    }

    /** Takes in what another replica has done. */
    public void hear(News news) {
        execute(() -> {
            news.startable().forEach(state.dispatcher()::hint);
            state.waiting().recheck(news.changed());
            state.waiting().recheckKeys(news.freed());
            news.stoppedWorkers().forEach(state.claimants()::answerAllOf);
        });
        listeners.forEach(listener -> listener.heard(news));
    }

    public void listen(Listener listener) {
        listeners.add(listener);
    }

    /** Asks for a step soon. */
    public void wake() {
        onWake.run();
    }

    /** From now on nothing that takes room is accepted, no new claimant is served, and all that wait are answered. */
    public void drain() {
        draining = true;
        execute(state.claimants()::answerAll);
    }

    public boolean isDraining() {
        return draining;
    }

    public boolean isStoreUp() {
        return state.availability().isUp();
    }

    /** False while the store keeps turning timers down, which it can do although it takes other writes. */
    public boolean isServed() {
        return state.service().isGood();
    }

    /** Makes at most one group's commit. Says in how many nanoseconds the next step is due, unless it is woken sooner. */
    public long step() {
        state.availability().stepped();
        for (Runnable task = inbox.poll(); task != null; task = inbox.poll()) {
            task.run();
        }
        state.timers().runDue();
        if (draining) {
            state.commands()
                    .remove(pending -> pending.command.takesRoom())
                    .forEach(pending -> pending.answer.completeExceptionally(Refusal.draining()));
            state.waiting().turnAway(Refusal.draining());
        }
        long pause = state.availability().nanosToNextTry();
        if (pause > 0) {
            afterCommit.turnAway();
            return pause;
        }
        boolean committed = commitNext();
        state.claimants().answerOverdue();
        return committed ? 0 : state.timers().nanosToNext();
    }

    void onWake(Runnable wake) {
        onWake = wake;
    }

    void stop() {
        stopped = true;
    }

    boolean isHealthy() {
        return state.health().isGood();
    }

    private boolean commitNext() {
        if (!isStoreUp()) {
            committer.commit(new Group(state.commands().nextGroup(), List.of(), false));
            return true;
        }
        // Before any room is looked at, so that room which comes after the look wakes the engine.
        listeners.forEach(listener -> listener.startable(state.dispatcher().startableTypes()));
        Set<String> queues = state.dispatcher().wanted(!state.commands().isEmpty());
        if (queues.isEmpty() && state.commands().isEmpty()) {
            return false;
        }
        queues.addAll(state.commands().takeToRecheck());
        Group group = new Group(state.commands().nextGroup(), queues, true);
        group.commands().addAll(state.waiting().takeNext(group.locks()));
        group.commands().sort(Pending.ORDER);
        committer.commit(group);
        return true;
    }

    private <T> List<CompletableFuture<T>> enter(List<Pending<T>> all, @Nullable Claimant claimant) {
        if (stopped || !isStoreUp()) {
            all.forEach(pending -> pending.answer.completeExceptionally(Availability.refusal()));
            if (claimant != null) {
                claimant.turnAway(Availability.refusal());
            }
        } else {
            execute(() -> admit(all, claimant));
        }
        return all.stream().map(pending -> pending.answer).toList();
    }

    private void admit(List<? extends Pending<?>> commands, @Nullable Claimant claimant) {
        commands.forEach(pending -> state.commands().add(pending, state.timers().now()));
        if (claimant == null) {
            return;
        }
        if (!draining) {
            state.claimants().add(claimant);
        } else if (commands.isEmpty()) {
            claimant.turnAway(Refusal.draining());
        } else {
            // One that brings outcomes is never refused, since a refusal must store nothing.
            claimant.receive(List.of());
        }
    }

    /** News can be lost, and the replica that set a timer can die. */
    private void findWork() {
        state.timers().after(FIND_WORK_EVERY, this::findWork);
        afterCommit.upkeep(new FindWork());
        state.waiting().recheckSome();
    }

    private void execute(Runnable task) {
        inbox.add(task);
        wake();
    }
}
