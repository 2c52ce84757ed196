package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.EngineLog;
import dev.sluice.engine.Replica;
import dev.sluice.engine.TestClock;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.DeclareTypes;
import dev.sluice.engine.command.Recover;
import dev.sluice.job.QueueScope;
import dev.sluice.schedule.ScheduleCommands;
import dev.sluice.store.ConflictException;
import dev.sluice.store.JobStore;
import dev.sluice.store.News;
import dev.sluice.store.RiggedStore;
import dev.sluice.worker.Poll;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.LogRecord;
import java.util.stream.Stream;

/**
 * One history, which follows from its seed: users, workers, crashes and faults act on one or two engines, a step at a
 * time, and every commit is audited. Then the trouble stops, and all that was accepted must finish.
 */
final class Simulation {
    private static final int MOVES = 120;
    private static final int KINDS_OF_MOVE = 25;
    private static final int SECONDS_TO_FINISH = 300;

    private final TestClock clock = new TestClock();
    private final Calls calls = new Calls();
    private final List<Replica> replicas = new ArrayList<>();

    private final long seed;
    private final Dice dice;
    private final Workload workload;
    private final Attempts attempts;
    private final RiggedStore store;
    private final Audit audit;
    private final Producers producers;
    private final Messaging messaging;
    private final Operators operators;

    /** Null in a history without durable functions. */
    private final Durable durable;

    private final int slots;

    /** Each history has much of a few moves, since an even mix seldom goes far in any direction. */
    private final List<Integer> favourites;

    /** One engine and no trouble, so that it can miss nothing and has no excuse to be late. */
    private final boolean calm;

    private final boolean shared;

    /** Whether SQS's clients use the queues too. */
    private final boolean messages;

    private int names;

    Simulation(long seed, JobStore real) {
        this.seed = seed;
        dice = new Dice(seed);
        calm = dice.oneIn(4);
        shared = !dice.oneIn(3);
        messages = seed % 3 == 2;
        slots = 1 + dice.below(4);
        favourites = Stream.generate(() -> dice.below(KINDS_OF_MOVE)).limit(3).toList();
        workload = new Workload(dice);
        attempts = new Attempts(dice, workload, calls);
        store = new RiggedStore(real, clock, shared);
        audit = new Audit(store, clock, workload, calls);
        producers = new Producers(dice, calls, replicas, audit.jobs);
        messaging = new Messaging(dice, workload, calls, audit, clock);
        operators = new Operators(dice, calls, audit, clock);
        durable = isDurable(seed)
                ? new Durable(dice, workload, calls, attempts, producers, operators, audit, clock)
                : null;
    }

    static boolean isDurable(long seed) {
        return seed % 8 == 1;
    }

    Audit audit() {
        return audit;
    }

    RiggedStore store() {
        return store;
    }

    /** Gives the store as it is when all has finished. */
    Snapshot run() {
        store.afterCommit(audit::committed);
        try (var log = new EngineLog()) {
            begin();
            for (int move = 0; move < MOVES; move++) {
                move(dice.among(replicas));
                catchUp(log);
                if (durable != null) {
                    durable.move(dice.among(replicas));
                    catchUp(log);
                }
            }
            finish(log);
            Snapshot end = audit.latest();
            if (durable != null) {
                operators.forgetAll(replicas.get(0));
            }
            return end;
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError(
                    "seed " + seed + " (replay it with -Dtest.seed=" + seed + "): " + failure.getMessage(), failure);
        }
    }

    private void begin() {
        for (int i = shared && !calm ? 2 : 1; i > 0; i--) {
            replicas.add(start());
        }
        Replica first = replicas.get(0);
        calls.send(first, new DeclareTypes(Workload.TYPES, null));
        calls.send(first, ScheduleCommands.everySecond(Workload.SCHEDULE));
        workload.queues.forEach(queue -> calls.send(first, workload.settings(queue)));
        if (messages) {
            messaging.begin(first);
        }
        first.settle();
    }

    private Replica start() {
        var replica = new Replica("replica" + names++, store, clock, slots);
        store.renew(replica.name, Duration.ofDays(1));
        if (!shared) {
            calls.insist(replica, new Recover());
        }
        return replica;
    }

    private void move(Replica replica) {
        if (messages && dice.oneIn(2)) {
            messaging.move(replica);
            if (dice.oneIn(2)) {
                settle(replica);
            }
            return;
        }
        switch (dice.oneIn(3) ? dice.among(favourites) : dice.below(KINDS_OF_MOVE)) {
            case 0, 1, 2 -> producers.submit(replica, workload.submit());
            case 3 -> producers.submit(replica, workload.batch());
            case 4, 5, 6 -> attempts.finish(replica);
            case 7, 8 ->
                calls.poll(
                        replica,
                        workload.poll("worker" + names++),
                        durable == null ? attempts::received : durable.functions::received);
            case 9, 10, 11 -> attempts.settle(replica);
            case 12 -> attempts.heartbeat(replica);
            case 13, 14, 15 -> calls.send(replica, workload.operation(audit.latest()));
            case 16, 17 -> clock.pass(dice.millis(dice.oneIn(3) ? 1500 : 200));
            case 18 -> trouble(replica);
            case 19 -> producers.resendOrHangUp();
            case 20 -> settle(replica);
            case 21 ->
                calls.send(replica, workload.fire(audit.latest().schedules().get(Workload.SCHEDULE)));
            default -> replica.engine.step();
        }
    }

    private void trouble(Replica replica) {
        if (calm) {
            return;
        }
        switch (dice.below(9)) {
            case 0 -> store.failAfter(dice.below(25), RiggedStore.outage());
            case 1 -> store.failAfter(dice.below(25), new RiggedStore.Cue());
            case 2 -> store.failAfter(dice.below(25), new ConflictException(new RiggedStore.Cue()));
            case 3, 4 -> store.loseAnswer();
            case 5 -> {
                store.alive.remove(replica.name);
                calls.crashed(replica);
                replicas.set(replicas.indexOf(replica), start());
            }
            case 6 -> {
                clock.jump(
                        dice.oneIn(2) ? dice.millis(60_000) : dice.millis(5_000).negated());
                audit.limits.clockWasSet();
            }
            case 7 -> calls.send(replica, new Recover());
            default -> tryAlone(dice.oneIn(3) ? workload.batch() : workload.operation(audit.latest()));
        }
    }

    /** Gives a command a commit to itself, on an engine that starts nothing, so that all that changes is its doing. */
    private void tryAlone(Command<?> command) {
        store.mend();
        Snapshot before = audit.latest().withoutKeys();
        var passing = new Replica("replica" + names++, store, clock, 0);
        calls.send(
                passing,
                command,
                done -> {},
                refusal -> require(audit.latest().withoutKeys().equals(before), "a refusal changes nothing", command));
        passing.engine.step();
        calls.crashed(passing);
    }

    private void settle(Replica replica) {
        replica.settle();
        audit.report();
        if (calm) {
            audit.checkIdle(replica, messaging.awaited());
        }
    }

    private void catchUp(EngineLog log) {
        audit.report();
        for (LogRecord error : log.errors) {
            boolean expected = error.getThrown() instanceof RiggedStore.Cue
                    || error.getMessage().contains("store is unavailable");
            if (!expected) {
                throw new AssertionError("the engine logged: " + error.getMessage(), error.getThrown());
            }
        }
        log.errors.clear();
        calls.deliverAnswers();
        for (News news : store.news) {
            if (!calm && !dice.oneIn(3)) {
                replicas.forEach(replica -> replica.engine.hear(news));
            }
        }
        store.news.clear();
    }

    private void finish(EngineLog log) {
        store.mend();
        for (int seconds = 0; !isFinished(); ) {
            require(
                    seconds < SECONDS_TO_FINISH,
                    "all that can finish does",
                    List.of(
                            audit.latest().where(job -> !job.state().isFinal()),
                            audit.latest().keys(),
                            calls.commands()));
            boolean progress = false;
            for (Replica replica : replicas) {
                resume(replica);
                var everything = new Poll.Request(
                        "worker" + names++, Workload.TYPES, QueueScope.ALL, 9, Duration.ofSeconds(5), Duration.ZERO, 1);
                calls.poll(
                        replica,
                        new Poll(everything),
                        durable == null ? attempts::received : durable.functions::resumed);
                if (messages) {
                    progress |= messaging.drain(replica);
                }
                if (durable != null) {
                    progress |= durable.drain(replica);
                }
                settle(replica);
                catchUp(log);
                progress |= attempts.succeedAll(replica);
            }
            if (!progress) {
                clock.pass(Duration.ofSeconds(1));
                seconds++;
            }
        }
        for (Replica replica : replicas) {
            settle(replica);
            require(replica.room() + replica.running.size() == slots, "no slot is lost", replica.room());
        }
        catchUp(log);
    }

    private boolean isFinished() {
        return calls.commands().isEmpty()
                && audit.latest().where(job -> !job.state().isFinal()).isEmpty();
    }

    /** Ends what only an operator or a replica's recovery can. */
    private void resume(Replica replica) {
        Snapshot now = audit.latest();
        operators.resume(replica);
        if (shared
                && !now.where(job -> job.owner() != null
                                && job.lease() == null
                                && !store.alive.contains(job.owner().name()))
                        .isEmpty()) {
            calls.send(replica, new Recover());
        }
    }
}
