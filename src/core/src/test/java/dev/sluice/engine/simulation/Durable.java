package dev.sluice.engine.simulation;

import dev.sluice.engine.Replica;
import dev.sluice.engine.TestClock;
import dev.sluice.engine.command.Submit;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.job.NewBatch;
import dev.sluice.job.QueueScope;
import dev.sluice.worker.Poll;
import java.time.Duration;
import java.util.List;

/** The moves of a history that has durable functions, which come on top of all the others. */
final class Durable {
    final Functions functions;

    private final Operators operators;
    private final Signallers signallers;
    private final Dice dice;
    private final Workload workload;
    private final Calls calls;
    private final Producers producers;
    private final TestClock clock;
    private int workers;

    Durable(
            Dice dice,
            Workload workload,
            Calls calls,
            Attempts attempts,
            Producers producers,
            Operators operators,
            Audit audit,
            TestClock clock) {
        this.dice = dice;
        this.workload = workload;
        this.calls = calls;
        this.producers = producers;
        this.operators = operators;
        this.clock = clock;
        functions = new Functions(dice, workload, calls, attempts, audit);
        signallers = new Signallers(dice, calls, audit);
    }

    void move(Replica replica) {
        switch (dice.below(20)) {
            case 0, 1 -> submit(replica);
            case 2, 3, 4, 5 -> poll(replica);
            case 6, 7, 8 -> signallers.signal(replica);
            case 9, 10 -> operators.intervene(replica);
            case 11, 12 -> functions.repeat(replica);
            case 13 -> functions.interrupt(replica);
            case 14, 15 -> clock.pass(dice.millis(400));
            default -> {}
        }
        if (!dice.oneIn(3)) {
            functions.proceed(replica);
        }
        if (dice.oneIn(2)) {
            replica.engine.step();
        }
    }

    /** Does all that the functions need from outside to finish, and says whether any goes on. */
    boolean drain(Replica replica) {
        signallers.answerAll(replica);
        operators.untangle(replica);
        return functions.proceedAll(replica);
    }

    /** In a batch, a job that becomes a child by its unique name can outlive that batch. */
    private void submit(Replica replica) {
        Submit one = workload.function();
        if (dice.oneIn(2)) {
            producers.submit(replica, one);
        } else {
            producers.submit(replica, new SubmitBatch(new NewBatch(List.of(one.job()), null), one.idempotency()));
        }
    }

    private void poll(Replica replica) {
        var request = new Poll.Request(
                "functions" + workers++, Workload.TYPES, QueueScope.ALL, 3, Duration.ofSeconds(2), Duration.ZERO, 1);
        calls.poll(replica, new Poll(request), functions::received);
    }
}
