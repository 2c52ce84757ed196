package dev.sluice.engine.state;

import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.job.Signal;
import dev.sluice.job.StepEntry;
import dev.sluice.job.json.RawJson;
import java.time.Instant;
import java.util.Optional;

/** Each job's unread signals. One leaves in the commit that stores it as a wait's value, so it is taken exactly once. */
public final class Mailboxes {
    private final Commit commit;

    Mailboxes(Commit commit) {
        this.commit = commit;
    }

    /** Keeps a signal, and wakes the job if it waits for that name. */
    public void send(Job job, String name, RawJson value) {
        if (job.state().isFinal()) {
            throw Refusal.wrongState("the job's state is " + job.state().label() + ", so it takes no more signals");
        } else if (job.steps().unread() >= Limits.SIGNALS) {
            throw Refusal.full("the job has " + Limits.SIGNALS + " unread signals; try again once it has taken some");
        }
        commit.room.requireToGoOn(value.bytes().length);
        Job told = job.with(job.steps().signalCame());
        Signal signal = new Signal(new Signal.Id(job.seq(), told.steps().last()), name, value, commit.now());
        commit.rows.signals.add(signal.id(), signal);
        commit.grew(value.bytes().length);
        boolean awaited = job.steps().waits().stream().anyMatch(wait -> wait.endsWith(name));
        commit.moves.change(job, awaited ? told.woken(commit.now()) : told);
    }

    /** Ends a wait with its signal, or at its deadline. */
    StepEntry take(Job job, StepEntry wait) {
        Instant now = commit.now();
        Signal signal = first(job, wait).orElse(null);
        if (signal == null) {
            return wait.isDue(now) ? wait.succeeded(null, now) : wait;
        }
        commit.rows.signals.put(signal.id(), null);
        commit.moves.change(job, job.with(job.steps().signalTaken()));
        return wait.succeeded(signal.taken(), now);
    }

    /** One that came after the deadline is left for the next wait, however late the worker asks. */
    Optional<Signal> first(Job job, StepEntry wait) {
        return job.steps().unread() == 0
                ? Optional.empty()
                : commit.flushed()
                        .signals()
                        .first(job.seq(), wait.awaits())
                        .filter(signal -> !wait.isDue(commit.now())
                                || !wait.isDue(signal.sentAt().minusMillis(1)));
    }
}
