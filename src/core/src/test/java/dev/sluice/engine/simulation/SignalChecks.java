package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.command.SendSignal;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.Signal;
import dev.sluice.job.StepEntry;
import dev.sluice.job.StepEntry.Kind;
import dev.sluice.job.json.RawJson;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A signal is stored once, for its own job, and stays until one wait takes it in its turn. It goes by the value that it gives. */
final class SignalChecks {
    /** The job that each signal has reached. */
    private final Map<RawJson, Long> reached = new HashMap<>();

    /** The signals that may have come and gone within one commit, with their job or the entry that took them. */
    private final Set<RawJson> unseen = new HashSet<>();

    private static RawJson valueOf(SendSignal signal) {
        return valueOf(signal.name(), signal.value());
    }

    boolean wasStored(SendSignal signal) {
        return reached.containsKey(valueOf(signal));
    }

    boolean mayHaveReached(String job, SendSignal signal) {
        return unseen.contains(valueOf(signal)) || Long.valueOf(Ids.seq(job)).equals(reached.get(valueOf(signal)));
    }

    void check(Change change) {
        for (Signal signal : change.after().signals().values()) {
            Signal was = change.before().signals().get(signal.id());
            if (was == null) {
                checkArrival(change, signal.id().job(), valueOf(signal));
                require(
                        change.before().signalsOf(signal.id().job()).stream()
                                .allMatch(older ->
                                        older.id().number() < signal.id().number()),
                        "a new signal comes last",
                        signal);
            } else {
                require(was.equals(signal), "no signal is lost", was);
            }
        }
        Set<RawJson> taken = new HashSet<>();
        for (StepEntry wait : change.written()) {
            if (wait.kind() == Kind.WAIT) {
                require(wait.value() == null || taken.add(wait.value()), "no signal is taken twice", wait);
                checkWait(change, wait);
            }
        }
        for (Signal was : change.before().signals().values()) {
            require(
                    change.after().signals().containsKey(was.id())
                            || taken.contains(valueOf(was))
                            || mayLeaveNoTrace(change, was.id().job()),
                    "no signal is lost",
                    was);
        }
        change.asked(SendSignal.class)
                .filter(signal -> !change.before()
                        .where(job -> isFor(signal, job) && mayLeaveNoTrace(change, job.seq()))
                        .isEmpty())
                .forEach(signal -> unseen.add(valueOf(signal)));
    }

    private void checkArrival(Change change, long seq, RawJson value) {
        Job job = change.after().jobs().get(seq);
        Job was = change.was(job);
        Long earlier = reached.put(value, seq);
        // Its idempotency key goes with the job that it first reached.
        require(earlier == null || !change.after().jobs().containsKey(earlier), "no signal is stored twice", value);
        require(
                change.asked(SendSignal.class).anyMatch(sent -> valueOf(sent).equals(value) && isFor(sent, job)),
                "a signal reaches the job that it is for",
                List.of(value, job));
        require(
                was == null || !was.state().isFinal() || change.mayRetryAny(),
                "a final job takes no signal",
                List.of(value, job));
    }

    private void checkWait(Change change, StepEntry wait) {
        long job = wait.id().job();
        Signal taken = change.before().signalsOf(job).stream()
                .filter(signal -> valueOf(signal).equals(wait.value()))
                .findFirst()
                .orElse(null);
        Signal passedOver = change.after().signalsOf(job).stream()
                .filter(signal -> wait.awaits().contains(signal.name()))
                .filter(signal -> change.before().signals().containsKey(signal.id()))
                .findFirst()
                .orElse(null);
        if (wait.value() == null) {
            require(
                    passedOver == null || isLate(change, passedOver, wait),
                    "a wait takes a signal that came in time",
                    wait);
            return;
        }
        if (taken == null) {
            checkArrival(change, job, wait.value());
        } else {
            require(!change.after().signals().containsKey(taken.id()), "no signal is taken twice", wait);
            require(wait.awaits().contains(taken.name()), "a wait takes only what it names", wait);
            require(!isLate(change, taken, wait), "a late signal is left for the next wait", wait);
        }
        require(
                passedOver == null
                        || (taken != null
                                && taken.id().number() < passedOver.id().number()),
                "signals are taken in order",
                wait);
    }

    /** Once the clock has gone back, a signal can seem to come after a deadline that is yet to pass. */
    private static boolean isLate(Change change, Signal signal, StepEntry wait) {
        return wait.isDue(change.now()) && signal.sentAt().isAfter(wait.until());
    }

    private static boolean mayLeaveNoTrace(Change change, long seq) {
        Job was = change.before().jobs().get(seq);
        return !change.after().jobs().containsKey(seq)
                || (change.mayRetry(was) && change.callsOf(was).findAny().isPresent());
    }

    private static boolean isFor(SendSignal signal, Job job) {
        return signal.target().equals(new SendSignal.ById(job.id()))
                || signal.target().equals(new SendSignal.ByName(UniqueChecks.nameOf(job.spec())));
    }

    private static RawJson valueOf(Signal signal) {
        return valueOf(signal.name(), signal.value());
    }

    private static RawJson valueOf(String name, RawJson value) {
        return new RawJson(("{\"name\":\"" + name + "\",\"value\":" + value + "}").getBytes(UTF_8));
    }
}
