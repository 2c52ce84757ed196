package dev.sluice.engine.state;

import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.StepCall;
import dev.sluice.job.StepEntry;
import dev.sluice.job.StepEntry.Kind;
import dev.sluice.job.StepEntry.Status;
import dev.sluice.job.StepLog;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the entries of durable functions. Only the holder of a job's claim moves one on, by asking for it. So a timer, a
 * signal or a child just wakes the job, and an entry that a deploy has left behind takes nothing.
 */
public final class StepEntries {
    private final Commit commit;

    StepEntries(Commit commit) {
        this.commit = commit;
    }

    /** Gives a running job's entry, brought as far as the call and the store allow. */
    public StepEntry advance(Job job, String name, StepCall call) {
        StepEntry.Id id = new StepEntry.Id(job.seq(), name);
        StepEntry stored = commit.rows.steps.get(id);
        // One of another kind is of code that has been replaced.
        StepEntry entry = stored != null && stored.kind() == call.kind()
                ? stored
                : StepEntry.opened(id, job.steps().last() + 1, call, commit.now());
        if (entry.isOver()) {
            return entry;
        }
        if (stored == null && job.steps().entries() >= Limits.STEPS) {
            throw Refusal.tooLarge("a job may have " + Limits.STEPS + " steps, and \"" + name
                    + "\" would be one more; give the rest of the work to a child");
        }
        commit.room.requireToGoOn(call.bytes());
        StepEntry next = next(job, entry.rewound(commit.now()), call);
        if (!next.equals(stored)) {
            next = next.asVersion(job.steps().last() + 1);
            store(commit.job(job.seq()).orElseThrow(), stored, next);
        }
        return next;
    }

    /**
     * For a retry by hand, forgets the entries that are to run again, and gives what the job has left.
     *
     * @param from the first of them; null for the step that went wrong
     */
    StepLog forget(Job job, @Nullable String from) {
        if (from == null && (job.steps().entries() == 0 || job.state() == State.SCHEDULED)) {
            return job.steps();
        }
        commit.weigh(job.steps().weight());
        Predicate<StepEntry> again = from == null ? wentWrong(job) : since(job, from);
        List<StepEntry> forgotten = commit.flushed()
                .steps()
                .of(job.seq())
                .filter(again.or(entry -> entry.kind() == Kind.STEP && !entry.isOver()))
                .toList();
        if (forgotten.isEmpty() && job.state() == State.SUSPENDED) {
            throw Refusal.wrongState(
                    "the job is suspended, and no step of it has failed; give from, to run it again from a step");
        }
        StepLog left = job.steps().failedAt(null);
        for (StepEntry entry : forgotten) {
            commit.rows.steps.put(entry.id(), null);
            left = left.replacing(entry, null);
        }
        commit.moves.children.release(job, forgotten);
        return left;
    }

    private StepEntry next(Job job, StepEntry entry, StepCall call) {
        Instant now = commit.now();
        if (call instanceof StepCall.Tried tried) {
            return tried.attempt() <= entry.attempts()
                    ? entry
                    : entry.tried(
                            tried.outcome(), tried.retry().over(job.spec().retry()), now, commit.environment.random());
        } else if (call instanceof StepCall.TryAgain) {
            return entry.until() == null || entry.isDue(now) ? entry.running() : entry;
        } else if (call instanceof StepCall.Sleep) {
            return entry.isDue(now) ? entry.succeeded(null, now) : entry;
        } else if (call instanceof StepCall.Wait) {
            return commit.signals.take(job, entry);
        } else if (call instanceof StepCall.Start start) {
            return commit.moves.children.start(job, entry, start.child());
        } else if (call instanceof StepCall.Refused refused) {
            return Children.refused(entry, refused.why(), now);
        }
        return commit.moves.children.join(job, entry);
    }

    private void store(Job job, @Nullable StepEntry before, StepEntry after) {
        StepLog log = job.steps().replacing(before, after);
        String name = after.id().name();
        if (after.value() != null && after.value().bytes().length > Limits.STEP_BYTES) {
            throw Refusal.tooLarge("the value of the step \"" + name + "\" is over the 1 MiB that one may have");
        } else if (log.bytes() > Limits.STEPS_BYTES) {
            throw Refusal.tooLarge("a job's steps may have 16 MiB together, and \"" + name + "\" would pass that");
        }
        commit.rows.steps.put(after.id(), after);
        commit.grew(after.bytes());
        commit.weigh(after.bytes());
        commit.moves.change(job, job.stepped(log));
        if (before != null && before.child() != null) {
            commit.moves.children.release(job, List.of(before));
        }
    }

    private Predicate<StepEntry> since(Job job, String name) {
        StepEntry first = commit.rows.steps.get(new StepEntry.Id(job.seq(), name));
        if (first == null) {
            throw Refusal.invalid("from must name a step of the job, and it has none called \"" + name + "\"");
        }
        return entry -> entry.number() >= first.number();
    }

    /**
     * The step that the job failed with, or else its last, and those that failed beside or after that. An earlier failure was
     * caught, and the code took its way from there.
     */
    private Predicate<StepEntry> wentWrong(Job job) {
        if (job.state() == State.SUSPENDED) {
            return entry -> false;
        }
        String named = job.steps().failedStep();
        StepEntry cause = named != null
                ? commit.rows.steps.get(new StepEntry.Id(job.seq(), named))
                : commit.flushed()
                        .steps()
                        .of(job.seq())
                        .reduce((earlier, later) -> later)
                        .orElse(null);
        return entry -> cause != null
                && cause.status() == Status.FAILED
                && entry.status() == Status.FAILED
                && (entry.number() >= cause.number() || entry.changedAt().isAfter(cause.startedAt()));
    }
}
