package dev.sluice.job;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A stored job, and the one place that knows its legal transitions. Each gives the next value and changes nothing.
 *
 * @param spent the attempts that count against the retry policy since the job was submitted or reopened
 * @param owner the replica that runs it
 */
public record Job(
        String id,
        JobSpec spec,
        @Nullable String batch,
        Instant createdAt,
        State state,
        Instant runAt,
        @Nullable Instant finishedAt,
        int spent,
        List<Attempt> attempts,
        @Nullable String owner,
        @Nullable Progress progress,
        @Nullable String error) {

    private static final String LOST = "the worker was lost: its process died, or its lease ran out";

    public static Job accepted(String id, NewJob job, @Nullable String batch, Instant now) {
        Instant due = job.dueAt(now);
        return new Job(id, job.spec(), batch, now, waitingFor(due, now), due, null, 0, List.of(), null, null, null);
    }

    public long seq() {
        return Ids.seq(id);
    }

    /** The latest claim. It is attempt 0 before the first. */
    public Token token() {
        return new Token(id, attempts.isEmpty() ? 0 : lastAttempt().number());
    }

    public boolean isRunningUnder(Token token) {
        return state == State.RUNNING && token().equals(token);
    }

    /** Since when a queued job has waited. A {@code runAt} in the past does not make it older than it is. */
    public Instant waitingSince() {
        return runAt.isAfter(createdAt) ? runAt : createdAt;
    }

    public Job due() {
        expect(State.SCHEDULED);
        return waiting(runAt, runAt, spent, attempts, error);
    }

    public Job claimed(String replica, Instant now) {
        expect(State.QUEUED);
        int forgotten = Math.max(0, attempts.size() + 1 - Limits.ATTEMPTS);
        List<Attempt> history = new ArrayList<>(attempts.subList(forgotten, attempts.size()));
        history.add(new Attempt(token().attempt() + 1, now, null, null));
        return new Job(
                id, spec, batch, createdAt, State.RUNNING, runAt, null, spent + 1, history, replica, null, error);
    }

    public Job progressed(@Nullable Progress latest) {
        expect(State.RUNNING);
        return new Job(id, spec, batch, createdAt, state, runAt, null, spent, attempts, owner, latest, error);
    }

    public Job ended(Outcome outcome, Instant now, RandomGenerator random) {
        expect(State.RUNNING);
        boolean attemptsLeft = spent < spec.retry().attempts();
        if (outcome instanceof Outcome.Failed failed) {
            String why = storable(failed.error());
            if (failed.permanent() || !attemptsLeft) {
                return finished(State.FAILED, now, closed(now, why), why);
            }
            Instant next = now.plusMillis(
                    spec.retry().waitAfter(spent, failed.retryAfter(), random).toMillis());
            return waiting(next, now, spent, closed(now, why), why);
        }
        if (outcome instanceof Outcome.HandedBack back) {
            return waiting(runAt, runAt, spent - 1, closed(now, "handed back: " + back.reason()), error);
        }
        if (outcome instanceof Outcome.Lost) {
            return attemptsLeft
                    ? waiting(runAt, runAt, spent, closed(now, LOST), LOST)
                    : finished(State.FAILED, now, closed(now, LOST), LOST);
        }
        return finished(State.SUCCEEDED, now, closed(now, null), null);
    }

    public Job cancelled(Instant now) {
        return switch (state) {
            case CANCELLED -> this;
            case SCHEDULED, QUEUED -> finished(State.CANCELLED, now, attempts, error);
            case RUNNING -> finished(State.CANCELLED, now, closed(now, "cancelled"), error);
            case SUCCEEDED, FAILED ->
                throw Refusal.wrongState("the job has already " + state.label() + ", so it cannot be cancelled");
        };
    }

    /** A retry by hand: a failed or cancelled job gets all its attempts again, and a scheduled one runs now. */
    public Job retried(Instant now) {
        return switch (state) {
            case FAILED, CANCELLED -> waiting(now, now, 0, attempts, null);
            case SCHEDULED -> waiting(now, now, spent, attempts, error);
            case QUEUED, RUNNING, SUCCEEDED ->
                throw Refusal.wrongState("the job's state is " + state.label()
                        + "; only a failed, cancelled or scheduled job can be retried");
        };
    }

    private Job waiting(Instant due, Instant now, int counted, List<Attempt> history, @Nullable String why) {
        return new Job(id, spec, batch, createdAt, waitingFor(due, now), due, null, counted, history, null, null, why);
    }

    private Job finished(State end, Instant now, List<Attempt> history, @Nullable String why) {
        return new Job(id, spec, batch, createdAt, end, runAt, now, spent, history, null, progress, why);
    }

    private List<Attempt> closed(Instant now, @Nullable String why) {
        List<Attempt> history = new ArrayList<>(attempts);
        history.set(
                history.size() - 1,
                new Attempt(lastAttempt().number(), lastAttempt().startedAt(), now, why));
        return history;
    }

    private Attempt lastAttempt() {
        return attempts.get(attempts.size() - 1);
    }

    private void expect(State expected) {
        if (state != expected) {
            throw new IllegalStateException("job " + id + " is " + state.label() + ", not " + expected.label());
        }
    }

    private static State waitingFor(Instant due, Instant now) {
        return due.isAfter(now) ? State.SCHEDULED : State.QUEUED;
    }

    /** An error quotes what came from outside; this makes it one bounded line that every store can hold. */
    private static String storable(String error) {
        StringBuilder line = new StringBuilder();
        Masks.urls(error)
                .codePoints()
                .limit(Limits.ERROR_CHARS)
                .forEach(each -> line.appendCodePoint(Names.isPrintable(each) ? each : ' '));
        return line.toString();
    }
}
