package dev.sluice.client;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Follows the durable calls of one run of a handler, on whatever threads: names them, and decides when the run ends. */
final class Branches {

    /** Threads cannot be asked whether they have more to do, so a branch has this long to begin its next call. */
    private static final Duration QUIET = Duration.ofMillis(10);

    private final Claim claim;

    // All guarded by this, which is notified when a call ends or begins to wait, and when the run is to end.
    private final Map<String, Integer> uses = new HashMap<>();
    private final Set<String> taken = new HashSet<>();

    /** The calls that have begun and not ended: the name that the handler gave, and the counted one. */
    private final Map<String, String> open = new HashMap<>();

    /** The counted names of the open calls that the job has to suspend on. The other open calls are under way. */
    private final Set<String> waiting = new LinkedHashSet<>();

    /** The step whose function a thread runs. Not inherited: a pool's thread may be born in a step, and serve a branch. */
    private final Map<Thread, String> inside = new HashMap<>();

    private long changedNanos;
    private boolean suspended;
    private boolean returned;
    private @Nullable JobException fault;
    private BooleanSupplier inTransaction = () -> false;

    Branches(Claim claim) {
        this.claim = claim;
    }

    /** It is asked before each step whether the calling thread is in a transaction of the application's. */
    synchronized void watchTransactions(BooleanSupplier isOpen) {
        inTransaction = isOpen;
    }

    /** Gives the call's counted name. */
    synchronized String begin(String name) {
        check(name);
        if (open.containsKey(name)) {
            throw fault("the name \"" + name + "\" was used again while its earlier use was still under way. Give steps"
                    + " that run side by side distinct names");
        }
        String counted;
        do {
            int use = uses.merge(name, 1, Integer::sum);
            counted = use == 1 ? name : name + "#" + use;
        } while (!taken.add(counted));
        open.put(name, counted);
        return counted;
    }

    synchronized void end(String name) {
        waiting.remove(open.remove(name));
        changed();
    }

    /** Throws unless this thread may make a durable call now. */
    synchronized void check(String name) {
        checkOutsideSteps("the durable call \"" + name + "\"");
        if (!goesOn()) {
            throw ended();
        }
    }

    /** For a call that a replay has to make again. */
    synchronized void checkOutsideSteps(String what) {
        String outer = currentStep();
        if (outer != null) {
            throw fault(what + " is inside the step \"" + outer + "\". Move it out of that step's function");
        }
    }

    /** This thread is about to run the step's function. */
    synchronized void enter(String step) {
        check(step);
        if (inTransaction.getAsBoolean()) {
            throw fault("the step \"" + step
                    + "\" is inside a transaction, whose rollback would undo work that is stored as"
                    + " done. Begin the transaction inside the step");
        }
        inside.put(Thread.currentThread(), step);
    }

    synchronized void leave() {
        inside.remove(Thread.currentThread());
    }

    synchronized @Nullable String currentStep() {
        return inside.get(Thread.currentThread());
    }

    /** Blocks while other branches go on, and then gives what the waiting call is to throw. */
    synchronized RunEnded suspendOn(String counted) {
        waiting.add(counted);
        changed();
        return Monitors.despiteInterrupts(this::awaitQuiet);
    }

    /** Fails the job for good, once the steps under way have ended. Gives what the call at fault is to throw. */
    synchronized RunEnded fault(String message) {
        if (fault == null) {
            fault = JobException.permanent(message);
            changed();
        }
        return ended();
    }

    /**
     * A handler or a middleware has returned or thrown. Waits for its steps under way, and then throws if the job is
     * suspended or at fault, whatever it made of that.
     *
     * @param outermost else the middleware around it may make calls of its own
     */
    synchronized void finish(boolean outermost) {
        returned = true;
        if (!open.isEmpty()) {
            notifyAll();
            Monitors.despiteInterrupts(() -> Monitors.await(this, open::isEmpty, Monitors.FOR_EVER));
        }
        returned = outermost;
        if (fault != null) {
            throw fault;
        }
        if (suspended) {
            throw ended();
        }
    }

    private synchronized RunEnded awaitQuiet() throws InterruptedException {
        while (goesOn()) {
            long left = changedNanos + QUIET.toNanos() - System.nanoTime();
            if (waiting.size() < open.size()) {
                wait();
            } else if (left > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } else {
                suspended = true;
                claim.decide(Outcome.suspended(claim, waiting));
                notifyAll();
            }
        }
        return ended();
    }

    private void changed() {
        changedNanos = System.nanoTime();
        if (fault != null && open.isEmpty()) {
            claim.decide(Outcome.thrown(claim, fault));
        }
        notifyAll();
    }

    private boolean goesOn() {
        return fault == null && !suspended && !returned && !claim.cancelled();
    }

    private RunEnded ended() {
        if (fault != null) {
            return new RunEnded("the job has failed", fault);
        }
        if (suspended) {
            return new RunEnded("the job is suspended", null);
        }
        return returned ? new RunEnded("the handler has ended", null) : RunEnded.toldToGiveUp();
    }
}
