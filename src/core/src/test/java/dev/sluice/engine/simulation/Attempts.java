package dev.sluice.engine.simulation;

import static dev.sluice.engine.Draft.json;
import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.engine.Replica;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.command.ClaimState;
import dev.sluice.engine.command.Heartbeat;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.Progress;
import dev.sluice.job.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plays the lanes and the workers. Whatever they report names its claim, so that a stale write shows. */
final class Attempts {
    static final String RETRYABLE = "try again: ";
    static final String PERMANENT = "give up: ";

    /** The claims that workers hold, or believe they do. */
    private final List<Job> held = new ArrayList<>();

    private final List<Settle> settles = new ArrayList<>();
    private final Set<Claim> given = new HashSet<>();
    private final Map<Claim, ClaimStatus> told = new HashMap<>();
    private final Dice dice;
    private final Workload workload;
    private final Calls calls;

    Attempts(Dice dice, Workload workload, Calls calls) {
        this.dice = dice;
        this.workload = workload;
        this.calls = calls;
    }

    static boolean isPermanent(String error) {
        return error.startsWith(PERMANENT) || error.contains("can never fit");
    }

    void received(List<Claimed> jobs) {
        for (Claimed claimed : jobs) {
            given(claimed);
            held.add(claimed.job());
        }
    }

    /** Ends one of a lane's attempts, or leaves it to be settled from outside. */
    void finish(Replica replica) {
        if (!replica.running.isEmpty()) {
            int which = dice.below(replica.running.size());
            given(replica.running.get(which));
            Job job = replica.release(which);
            if (dice.oneIn(8)) {
                held.add(job);
                calls.insist(replica, Settle.of(job, new Outcome.Deferred(dice.millis(3000), null)));
            } else if (dice.oneIn(8)) {
                Outcome invalid = Outcome.Failed.forGood(PERMANENT + job.claim().text());
                calls.insist(
                        replica,
                        new Settle(job.claim(), success(job), null, workload.spawn(job), List.of(), job),
                        refusal -> calls.insist(replica, Settle.of(job, invalid)));
            } else {
                calls.insist(replica, Settle.of(job, outcome(job)));
            }
        }
    }

    void heartbeat(Replica replica) {
        if (!held.isEmpty()) {
            Claim claim = dice.among(held).claim();
            calls.send(
                    replica,
                    new Heartbeat(claim, new Progress(1, 2), dice.sometimes(2, json(claim.text()))),
                    state -> told(claim, state));
        }
    }

    void settle(Replica replica) {
        if (!settles.isEmpty() && dice.oneIn(4)) {
            send(replica, dice.among(settles));
        } else if (!held.isEmpty()) {
            Job job = held.remove(dice.below(held.size()));
            if (job.lease() != null && job.lease().ahead() && dice.oneIn(2)) {
                report(replica, job, new Outcome.Returned());
            } else {
                reportAnything(replica, job);
            }
        }
    }

    void reportAnything(Replica replica, Job job) {
        Outcome outcome = outcome(job);
        boolean spawns = outcome instanceof Outcome.Succeeded && dice.oneIn(3);
        report(replica, new Settle(job.claim(), outcome, null, spawns ? workload.spawn(job) : List.of()));
    }

    void report(Replica replica, Job job, Outcome outcome) {
        report(replica, new Settle(job.claim(), outcome, null, List.of()));
    }

    /** Lets every attempt succeed, and says whether there was one. */
    boolean succeedAll(Replica replica) {
        boolean any = !held.isEmpty() || !replica.running.isEmpty();
        held.forEach(job -> send(replica, new Settle(job.claim(), success(job), null, List.of())));
        held.clear();
        while (!replica.running.isEmpty()) {
            given(replica.running.get(0));
            Job job = replica.release(0);
            calls.insist(replica, Settle.of(job, success(job)));
        }
        return any;
    }

    void given(Claimed claimed) {
        require(given.add(claimed.job().claim()), "a claim is given out once", claimed);
        require(
                claimed.payload().input().equals(json(Draft.markOf(claimed.job().spec()))),
                "a claim has its job's input",
                claimed);
    }

    private void report(Replica replica, Settle settle) {
        settles.add(settle);
        send(replica, settle);
    }

    private void send(Replica replica, Settle settle) {
        calls.send(
                replica,
                settle,
                state -> {
                    require(state.status() != ClaimStatus.HELD, "a settle ends its claim", settle);
                    told(settle.claim(), state);
                },
                refusal -> require(
                        refusal.reason() == Refusal.Reason.UNAVAILABLE
                                || !settle.spawn().isEmpty(),
                        "an outcome is never refused",
                        List.of(settle, refusal)));
    }

    private void told(Claim claim, ClaimState state) {
        if (state.status() == ClaimStatus.SETTLED || state.status() == ClaimStatus.CANCELLED) {
            require(
                    told.computeIfAbsent(claim, first -> state.status()) == state.status(),
                    "a repeat gets the same answer",
                    claim);
        }
    }

    private Outcome outcome(Job job) {
        return switch (dice.below(8)) {
            case 0, 1, 2 -> Outcome.Failed.retryable(RETRYABLE + job.claim().text());
            case 3 -> Outcome.Failed.forGood(PERMANENT + job.claim().text());
            case 4 -> new Outcome.Released("released", dice.oneIn(2) ? Duration.ZERO : dice.millis(1000));
            default -> success(job);
        };
    }

    static Outcome success(Job job) {
        return new Outcome.Succeeded(json(job.claim().text()));
    }
}
