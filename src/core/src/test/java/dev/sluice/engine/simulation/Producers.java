package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.engine.Replica;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.Submit;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Plays those who submit. They check each answer against the store, and send again what has an idempotency key. */
final class Producers {
    private final List<Runnable> resends = new ArrayList<>();
    private final Dice dice;
    private final Calls calls;
    private final List<Replica> replicas;
    private final JobChecks stored;

    Producers(Dice dice, Calls calls, List<Replica> replicas, JobChecks stored) {
        this.dice = dice;
        this.calls = calls;
        this.replicas = replicas;
        this.stored = stored;
    }

    void submit(Replica replica, Submit submit) {
        submit(replica, submit, List.of(submit.job()), submit.idempotency(), Submit.Accepted::id, true);
    }

    void submit(Replica replica, SubmitBatch submit) {
        submit(replica, submit, submit.batch().jobs(), submit.idempotency(), SubmitBatch.Accepted::id, true);
    }

    private <T> void submit(
            Replica replica,
            Command<T> command,
            List<NewJob> jobs,
            IdempotencyKey idempotency,
            Function<T, String> id,
            boolean first) {
        List<String> marks = jobs.stream()
                .filter(job -> job.spec().options().unique() == null)
                .map(job -> Draft.markOf(job.spec()))
                .toList();
        Runnable resend = () -> submit(dice.among(replicas), command, jobs, idempotency, id, false);
        calls.send(
                replica,
                command,
                accepted -> {
                    require(
                            stored.seen.contains(id.apply(accepted)) && stored.seen.containsAll(marks),
                            "what is accepted is stored",
                            command);
                    if (idempotency != null && dice.oneIn(4)) {
                        resends.add(resend);
                    }
                },
                refusal -> {
                    if (refusal.reason() != Refusal.Reason.UNAVAILABLE && first) {
                        require(Collections.disjoint(stored.seen, marks), "a refused job is not stored", command);
                        stored.refused.addAll(marks);
                    } else if (idempotency != null) {
                        resends.add(resend);
                    }
                });
    }

    void resendOrHangUp() {
        if (resends.isEmpty() || dice.oneIn(4)) {
            calls.hangUp(dice);
        } else {
            resends.remove(dice.below(resends.size())).run();
        }
    }
}
