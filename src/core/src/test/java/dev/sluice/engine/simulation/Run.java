package dev.sluice.engine.simulation;

import static dev.sluice.engine.Draft.json;
import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.command.RecordStep;
import dev.sluice.engine.simulation.Script.Call;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.Policy;
import dev.sluice.job.StepCall;
import dev.sluice.job.StepEntry;
import dev.sluice.job.StepEntry.Kind;
import dev.sluice.job.StepEntry.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One attempt of a durable function, as a client runs it. It knows only what it has loaded and been told. */
final class Run {
    final Job job;

    private final Script script;
    private final Workload workload;
    private final Audit audit;
    private final Set<String> underWay = new HashSet<>();
    private final Set<String> mayTryAgain = new HashSet<>();
    private final List<String> waiting = new ArrayList<>();
    private final List<RecordStep> unanswered = new ArrayList<>();

    /** Null until its first call, by when the claim may be stale. */
    private Map<String, StepEntry> entries;

    private boolean toldToGiveUp;

    Run(Job job, Script script, Workload workload, Audit audit) {
        this.job = job;
        this.script = script;
        this.workload = workload;
        this.audit = audit;
    }

    /** Takes each branch that can go on to its next call, and gives those with the calls to send again. */
    List<RecordStep> proceed() {
        if (entries == null) {
            load();
        }
        List<RecordStep> due = new ArrayList<>(unanswered);
        unanswered.clear();
        for (Call call : script.replay(entries).calls()) {
            if (!waiting.contains(call.name()) && underWay.add(call.name())) {
                due.add(new RecordStep(job.claim(), call.name(), make(call)));
            }
        }
        return due;
    }

    void answered(RecordStep call, RecordStep.Recorded answer) {
        underWay.remove(call.name());
        if (answer.claim() != ClaimStatus.HELD) {
            toldToGiveUp = true;
            return;
        }
        entries.put(call.name(), answer.entry());
        if (answer.entry().status() == Status.WAITING) {
            waiting.add(call.name());
        } else if (answer.entry().status() == Status.RUNNING) {
            mayTryAgain.add(call.name());
        }
    }

    void gotNoAnswer(RecordStep call) {
        unanswered.add(call);
    }

    boolean isToldToGiveUp() {
        return toldToGiveUp;
    }

    boolean isQuiet() {
        return underWay.isEmpty();
    }

    /** Of a run that is quiet after it was asked to proceed. Empty if the function has returned. */
    Optional<Outcome> interruption() {
        String failure = script.replay(entries).failure();
        if (failure != null) {
            String error = Attempts.PERMANENT + job.claim().text();
            return Optional.of(new Outcome.Failed(error, true, null, null, null, failure));
        }
        return waiting.isEmpty() ? Optional.empty() : Optional.of(new Outcome.Suspended(List.copyOf(waiting)));
    }

    private void load() {
        entries = new HashMap<>();
        if (job.steps().entries() > 0) {
            List<StepEntry> stored =
                    audit.read(tables -> tables.steps().of(job.seq()).toList());
            require(stored.equals(audit.latest().entriesOf(job)), "a job's entries are listed in order", stored);
            stored.forEach(entry -> entries.put(entry.id().name(), entry));
        }
    }

    private StepCall make(Call call) {
        Dice dice = new Dice(call.seed());
        return switch (call.kind()) {
            case STEP -> step(call.name(), dice);
            case SLEEP -> new StepCall.Sleep(dice.oneIn(8) ? Duration.ZERO : dice.millis(600));
            case WAIT ->
                new StepCall.Wait(
                        dice.oneIn(3) ? Signallers.NAMES : List.of(dice.among(Signallers.NAMES)),
                        dice.sometimes(2, dice.millis(800)));
            case START ->
                dice.oneIn(30) ? new StepCall.Refused("it is invalid") : new StepCall.Start(workload.child(dice));
            case JOIN -> new StepCall.Join(call.children());
        };
    }

    private StepCall step(String name, Dice dice) {
        StepEntry entry = entries.get(name);
        int tries = entry == null || entry.kind() != Kind.STEP ? 0 : entry.attempts();
        if (tries > 0 && !mayTryAgain.remove(name)) {
            return new StepCall.TryAgain();
        }
        StepEntry stored = audit.latest().steps().get(new StepEntry.Id(job.seq(), name));
        require(
                !audit.latest().holds(job.claim()) || stored == null || stored.kind() != Kind.STEP || !stored.isOver(),
                "no stored step runs again",
                stored);
        var retry = new Policy(null, dice.sometimes(2, 1 + dice.below(3)), dice.sometimes(2, dice.millis(200)), null);
        int failures = dice.oneIn(2) ? 0 : 1 + dice.below(2);
        String mark = name + " under " + job.claim().text();
        Outcome outcome = tries < failures
                ? new Outcome.Failed(mark, dice.oneIn(5), dice.sometimes(5, dice.millis(500)), null)
                : new Outcome.Succeeded(dice.oneIn(8) ? null : json(mark));
        return new StepCall.Tried(tries + 1, dice.millis(20), outcome, retry);
    }
}
