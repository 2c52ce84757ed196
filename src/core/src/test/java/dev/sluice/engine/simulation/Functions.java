package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Replica;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.command.RecordStep;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.Refusal;
import dev.sluice.job.StepEntry;
import dev.sluice.job.StepEntry.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Plays the workers whose handlers are durable functions. They die, are deployed anew, and repeat what they have sent. */
final class Functions {
    private static final int GENERATIONS = 3;

    private final Map<String, Script> scripts = new HashMap<>();

    /** How many jobs are above each function, by its id. */
    private final Map<String, Integer> depths = new HashMap<>();

    private final List<Run> runs = new ArrayList<>();
    private final List<RecordStep> sent = new ArrayList<>();

    /** Each history has much of a few kinds. */
    private final List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));

    private final Dice dice;
    private final Workload workload;
    private final Calls calls;
    private final Attempts attempts;
    private final Audit audit;

    Functions(Dice dice, Workload workload, Calls calls, Attempts attempts, Audit audit) {
        this.dice = dice;
        this.workload = workload;
        this.calls = calls;
        this.attempts = attempts;
        this.audit = audit;
        Kind favourite = dice.among(List.of(Kind.STEP, Kind.WAIT, Kind.START));
        kinds.addAll(List.of(Kind.START, favourite, favourite, favourite));
    }

    /** Most jobs turn out to be functions. */
    void received(List<Claimed> jobs) {
        for (Claimed claimed : jobs) {
            Job job = claimed.job();
            if (scripts.containsKey(job.id()) ? dice.oneIn(8) : !dice.oneIn(4)) {
                int depth = depths.getOrDefault(job.parents().first(), -1) + 1;
                depths.put(job.id(), depth);
                scripts.put(job.id(), Script.of(dice, depth + 1 < GENERATIONS ? kinds : List.of(Kind.STEP, Kind.WAIT)));
            }
        }
        resumed(jobs);
    }

    /** Only the jobs that are functions already run as such. */
    void resumed(List<Claimed> jobs) {
        for (Claimed claimed : jobs) {
            Script script = scripts.get(claimed.job().id());
            if (script == null) {
                attempts.received(List.of(claimed));
            } else {
                attempts.given(claimed);
                runs.add(new Run(claimed.job(), script, workload, audit));
            }
        }
    }

    /** Lets some of the runs go on. */
    void proceed(Replica replica) {
        for (Run run : List.copyOf(runs)) {
            if (!dice.oneIn(4)) {
                proceed(replica, run, dice.oneIn(4));
            }
        }
    }

    /** Lets every run go on, and says whether any had all its answers. */
    boolean proceedAll(Replica replica) {
        boolean any = runs.stream().anyMatch(Run::isQuiet);
        List.copyOf(runs).forEach(run -> proceed(replica, run, false));
        return any;
    }

    /** A run ends half-way, perhaps with calls still on their way. */
    void interrupt(Replica replica) {
        if (runs.isEmpty()) {
            return;
        }
        Job job = runs.remove(dice.below(runs.size())).job;
        Duration delay = dice.oneIn(3) ? Duration.ZERO : dice.millis(500);
        switch (dice.below(5)) {
            case 0, 1 -> attempts.report(replica, job, new Outcome.Postponed(delay));
            case 2, 3 -> attempts.reportAnything(replica, job);
            default -> {
                // Its worker has died, and its lease runs out.
            }
        }
    }

    /** A copy of a recent call arrives late, when nobody waits for its answer. */
    void repeat(Replica replica) {
        if (!sent.isEmpty()) {
            RecordStep call = sent.get(sent.size() - 1 - dice.below(Math.min(sent.size(), dice.oneIn(3) ? 30 : 4)));
            send(replica, call, answer -> {}, () -> {});
        }
    }

    private void proceed(Replica replica, Run run, boolean anyOutcome) {
        if (run.isToldToGiveUp()) {
            runs.remove(run);
            return;
        }
        for (RecordStep call : run.proceed()) {
            sent.add(call);
            send(replica, call, answer -> run.answered(call, answer), () -> run.gotNoAnswer(call));
        }
        if (run.isQuiet()) {
            runs.remove(run);
            if (run.interruption().isEmpty() && anyOutcome) {
                attempts.reportAnything(replica, run.job);
            } else {
                attempts.report(replica, run.job, run.interruption().orElse(Attempts.success(run.job)));
            }
        }
    }

    private void send(Replica replica, RecordStep call, Consumer<RecordStep.Recorded> then, Runnable otherwise) {
        calls.send(
                replica,
                call,
                answer -> {
                    check(call, answer);
                    then.accept(answer);
                },
                refusal -> {
                    require(refusal.reason() == Refusal.Reason.UNAVAILABLE, "a valid call is taken", refusal);
                    otherwise.run();
                });
    }

    private void check(RecordStep call, RecordStep.Recorded answer) {
        if (audit.latest().holds(call.claim())) {
            require(answer.claim() == ClaimStatus.HELD, "a call counts while its claim is held", call);
            StepEntry told = answer.entry();
            StepEntry stored = audit.latest().steps().get(told.id());
            require(
                    stored != null && (!told.isOver() || told.equals(stored)),
                    "a call returns only what is stored",
                    List.of(call, told));
        }
    }
}
