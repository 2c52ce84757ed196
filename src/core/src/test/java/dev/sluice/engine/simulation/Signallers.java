package dev.sluice.engine.simulation;

import static dev.sluice.engine.Draft.json;
import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Replica;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.SendSignal;
import dev.sluice.job.Awaited;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.store.Backlog.Unique;
import java.util.ArrayList;
import java.util.List;

/** Plays those who send signals, whether or not a job waits for them. No two signals have the same value. */
final class Signallers {
    static final List<String> NAMES = List.of("approved", "rejected");

    private final List<SendSignal> resends = new ArrayList<>();
    private final Dice dice;
    private final Calls calls;
    private final Audit audit;
    private int signals;

    Signallers(Dice dice, Calls calls, Audit audit) {
        this.dice = dice;
        this.calls = calls;
        this.audit = audit;
    }

    void signal(Replica replica) {
        if (!resends.isEmpty() && dice.oneIn(4)) {
            send(replica, resends.remove(dice.below(resends.size())), false);
            return;
        }
        boolean any = dice.oneIn(6);
        List<Job> jobs = audit.latest()
                .inOrder(job -> any
                        || (!job.state().isFinal()
                                && Workload.TYPES.contains(job.spec().type())
                                && (job.steps().entries() > 0 || job.attempts().isEmpty())));
        if (!jobs.isEmpty()) {
            Job job = dice.among(jobs);
            for (int burst = dice.oneIn(3) ? 2 : 1; burst > 0; burst--) {
                send(replica, signal(job, dice.among(NAMES)), true);
            }
        }
    }

    /** Ends the waits that no time does. */
    void answerAll(Replica replica) {
        for (Job job : audit.latest().inOrder(job -> job.state() == State.SUSPENDED)) {
            for (Awaited wait : job.steps().waits()) {
                if (wait.signals() != null && wait.until() == null) {
                    send(replica, signal(job, dice.among(wait.signals())), true);
                }
            }
        }
    }

    private SendSignal signal(Job job, String name) {
        Unique unique = UniqueChecks.nameOf(job.spec());
        String value = "signal" + signals++;
        return new SendSignal(
                unique != null && dice.oneIn(2) ? new SendSignal.ByName(unique) : new SendSignal.ById(job.id()),
                name,
                json(value),
                dice.oneIn(4) ? null : new IdempotencyKey(value, "same", null),
                QueueScope.ALL);
    }

    private void send(Replica replica, SendSignal signal, boolean first) {
        calls.send(
                replica,
                signal,
                job -> {
                    require(audit.signals.mayHaveReached(job, signal), "a signal that is accepted is stored", signal);
                    if (signal.idempotency() != null && dice.oneIn(3)) {
                        resends.add(signal);
                    }
                },
                refusal -> {
                    if (refusal.reason() != Refusal.Reason.UNAVAILABLE && first) {
                        require(!audit.signals.wasStored(signal), "a refused signal is not stored", signal);
                    } else if (signal.idempotency() != null) {
                        resends.add(signal);
                    }
                });
    }
}
