package dev.sluice.job;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What a running job becomes when its attempt ends.
 *
 * @param claim what the holder of the attempt's claim is told from now on
 */
record AttemptEnd(Job job, ClaimStatus claim, Instant now) {

    Job by(Outcome outcome, RandomGenerator random) {
        if (outcome instanceof Outcome.Failed failed) {
            return failed(failed, random);
        } else if (outcome instanceof Outcome.Released back) {
            return putOff(back.delay(), closed(Errors.HANDED_BACK + back.reason()), job.error());
        } else if (outcome instanceof Outcome.Postponed later) {
            // A worker also postpones a job that has to run alone, and Suspicion knows that by its error.
            return putOff(
                    later.delay(), paused(Attempt.Pause.POSTPONED), Errors.isLoss(job.error()) ? job.error() : null);
        } else if (outcome instanceof Outcome.Suspended) {
            return suspended();
        } else if (outcome instanceof Outcome.Returned) {
            return putOff(Duration.ZERO, List.of(), job.error());
        } else if (outcome instanceof Outcome.Lost) {
            return lost();
        }
        return job.finished(State.SUCCEEDED, now, closed(null), null);
    }

    Job byCancel() {
        return job.finished(State.CANCELLED, now, closed(Errors.CANCELLED), job.error());
    }

    private Job failed(Outcome.Failed failure, RandomGenerator random) {
        String why = Errors.storable(failure.error());
        if (failure.permanent() || !hasAttemptsLeft()) {
            return job.with(job.steps().failedAt(failure.step())).finished(State.FAILED, now, closed(why), why);
        }
        Duration wait = job.spec().retry().waitAfter(job.spent(), failure.retryAfter(), random);
        return job.waiting(now.plusMillis(wait.toMillis()), now, job.spent(), closed(why), why);
    }

    private Job lost() {
        String why = Errors.lost(job.lastAttempt().worker());
        List<Attempt> history = closed(why);
        return hasAttemptsLeft()
                ? job.waiting(job.runAt(), job.runAt(), job.spent(), history, why)
                : job.finished(State.FAILED, now, history, Errors.lostAll(history));
    }

    /** With no delay it keeps its place in its line. */
    private Job putOff(Duration delay, List<Attempt> history, @Nullable String error) {
        return delay.isZero()
                ? job.waiting(job.runAt(), job.runAt(), job.spent() - 1, history, error)
                : job.waiting(now.plus(delay), now, job.spent() - 1, history, error);
    }

    /** It waits for what its {@link StepLog} has, and with nothing there it is queued at once. */
    private Job suspended() {
        List<Attempt> history = paused(Attempt.Pause.SUSPENDED);
        if (job.steps().waits().isEmpty()) {
            return job.waiting(now, now, job.spent() - 1, history, null);
        }
        Instant due = requireNonNullElse(job.steps().firstTimer(), job.runAt());
        return job.moved(State.SUSPENDED, due, null, job.spent() - 1, history, job.progress(), null);
    }

    private boolean hasAttemptsLeft() {
        return job.spent() < job.spec().retry().attempts();
    }

    private List<Attempt> closed(@Nullable String why) {
        return endingIn(job.lastAttempt().ended(now, why, claim));
    }

    private List<Attempt> paused(Attempt.Pause how) {
        return endingIn(job.lastAttempt().paused(now, how, claim));
    }

    private List<Attempt> endingIn(Attempt last) {
        List<Attempt> history = new ArrayList<>(job.attempts());
        history.set(history.size() - 1, last);
        return history;
    }
}
