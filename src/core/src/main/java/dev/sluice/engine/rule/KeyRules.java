package dev.sluice.engine.rule;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.rule.Gate.Hold;
import dev.sluice.job.Callback;
import dev.sluice.job.ClaimsAhead;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueOptions.Breaker;
import dev.sluice.job.QueueOptions.Order;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.State;
import dev.sluice.store.StoredKey.Control;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a queue's settings and a key's own mean for that key. Jobs without a key are bound by none of them. */
public record KeyRules(QueueSettings queue, String key, Control control) {
    /** How long after its last failure a key with no jobs keeps its count, beyond the cooldown. */
    private static final Duration BREAKER_MEMORY = Duration.ofHours(1);

    public Gate gate(long running, Instant now) {
        return gate(running, isOrdered(), now);
    }

    /** For a message of a FIFO queue that has come back, and is earlier than all those of its group in flight. */
    public Gate gateOfReturns(long running, Instant now) {
        return gate(running, false, now);
    }

    private Gate gate(long running, boolean oneAtATime, Instant now) {
        if (isKeyless()) {
            return Gate.OPEN;
        }
        if (control.damage() != null) {
            return Gate.closed(Hold.DAMAGED, null);
        }
        if (isPaused()) {
            return Gate.closed(control.paused() ? Hold.PAUSED : Hold.FAILED_JOB, null);
        }
        Instant trialAt = trialAt();
        if (trialAt != null && (trialAt.isAfter(now) || running > 0)) {
            return Gate.closed(Hold.BREAKER, trialAt.isAfter(now) ? trialAt : null);
        }
        if (oneAtATime && running > 0) {
            return Gate.closed(Hold.ORDER, null);
        }

        return Gate.of(trialAt != null ? 1 : concurrency() - running, rate(now));
    }

    public boolean isOrdered() {
        return queue.options().order() != Order.NONE && !isKeyless() && !key.endsWith(JobSpec.CALLBACKS);
    }

    /** Whether a job may be {@linkplain ClaimsAhead claimed ahead}, while the key could start so many. */
    public boolean letsJobsWait(long starts) {
        return isKeyless()
                || (!isOrdered()
                        && perSecond() == null
                        && queue.options().breaker() == null
                        && ClaimsAhead.leavesPlaces(starts, concurrency()));
    }

    public boolean isPaused() {
        return control.paused()
                || (control.failedJob() != null && queue.options().order() == Order.STRICT);
    }

    /** Whether this job's failure is what holds the key up. */
    public boolean isStoppedBy(Job job) {
        return job.id().equals(control.failedJob()) && queue.options().order() == Order.STRICT;
    }

    public boolean isBreakerOpen() {
        return trialAt() != null;
    }

    public boolean hasSettings() {
        return isPaused() || control.damage() != null || !control.limits().equals(KeyLimits.NONE);
    }

    /** The most unfinished jobs. */
    public @Nullable Integer capacity() {
        Integer own = control.limits().capacity();
        return isKeyless() || own != null ? own : queue.limits().keyCapacity();
    }

    public Control afterStart(Instant now) {
        Rate rate = isKeyless() ? null : rate(now);
        return rate == null ? control : control.withLastStart(rate.next());
    }

    /** A permanent failure shows that the other side is up. A lost worker or a hand-back says nothing about it. */
    public Control afterAttempt(Outcome outcome, Instant now) {
        if (outcome instanceof Outcome.Failed failed && !failed.permanent()) {
            return isKeyless() || queue.options().breaker() == null
                    ? control
                    : control.withFailures(control.failures() + 1, now);
        }
        boolean answered = outcome instanceof Outcome.Failed || outcome instanceof Outcome.Succeeded;
        return answered && control.failures() > 0 ? control.withFailures(0, null) : control;
    }

    /** Strict order: a job that fails for good pauses its key, until that job is retried or replaced. A callback does not. */
    public Control afterMove(Job job) {
        boolean replaced = job.spec().options().replacedBy() != null;
        if (job.state() == State.FAILED
                && !replaced
                && queue.options().order() == Order.STRICT
                && isOrdered()
                && !job.spec().options().labels().containsKey(Callback.LABEL)
                && control.failedJob() == null) {
            return control.withPause(control.paused(), job.id());
        }
        return (replaced || !job.state().isFinal()) && job.id().equals(control.failedJob())
                ? control.withPause(control.paused(), null)
                : control;
    }

    /** Until when a key with no jobs and no settings still bears on a new job; null if it does not. */
    public @Nullable Instant mattersUntil(Instant now) {
        Breaker breaker = queue.options().breaker();
        Instant lastFailure = control.lastFailure();
        if (breaker != null && lastFailure != null) {
            Instant forgotten = lastFailure.plus(breaker.cooldown()).plus(BREAKER_MEMORY);
            if (forgotten.isAfter(now)) {
                return forgotten;
            }
        }
        return Gate.of(1, rate(now)).until();
    }

    /** When an open breaker lets one job try; null while it is closed. */
    private @Nullable Instant trialAt() {
        Breaker breaker = queue.options().breaker();
        Instant lastFailure = control.lastFailure();
        return breaker == null || lastFailure == null || control.failures() < breaker.failures()
                ? null
                : lastFailure.plus(breaker.cooldown());
    }

    private int concurrency() {
        return requireNonNullElse(control.limits().concurrency(), queue.limits().keyConcurrency());
    }

    private @Nullable Double perSecond() {
        return control.limits().rate() != null
                ? control.limits().rate()
                : queue.options().keyRate();
    }

    private @Nullable Rate rate(Instant now) {
        Double perSecond = perSecond();
        return perSecond == null ? null : Rate.since(perSecond, control.lastStartNanos(), now);
    }

    private boolean isKeyless() {
        return key.equals(JobSpec.KEYLESS);
    }
}
