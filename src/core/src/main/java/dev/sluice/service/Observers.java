package dev.sluice.service;

import dev.sluice.engine.Listener;
import dev.sluice.engine.state.Effects;
import dev.sluice.engine.state.Transition;
import dev.sluice.job.Attempt;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.service.QueueObserver.Ending;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Tells the {@link QueueObserver}s what each commit did, and logs a line for each failed attempt. */
public final class Observers implements Listener {
    private static final Logger LOG = Logger.getLogger("dev.sluice.jobs");

    private final List<QueueObserver> observers;

    public Observers(List<QueueObserver> observers) {
        this.observers = observers;
    }

    public void tell(Consumer<QueueObserver> event) {
        observers.forEach(event);
    }

    @Override
    public void refused(String queue) {
        tell(observer -> observer.refused(queue, Refusal.Reason.FULL));
    }

    @Override
    public void committed(Effects effects, Instant now) {
        for (Transition transition : effects.transitions) {
            Job job = transition.after();
            String queue = job.spec().queue();
            Job ran = transition.ended();
            if (transition.before() == null) {
                tell(observer -> observer.accepted(queue));
            } else if (job.state() == State.RUNNING) {
                Duration waited = transition.waited(now);
                tell(observer -> observer.started(queue, job.spec().type(), waited));
            } else if (ran != null) {
                ended(job, ran.lastAttempt(), ending(transition), transition.ran(now));
            }
        }
    }

    private void ended(Job job, Attempt attempt, Ending ending, Duration took) {
        JobSpec spec = job.spec();
        tell(observer -> observer.ended(spec.queue(), spec.type(), ending, took));
        if (ending == Ending.FAILED || ending == Ending.RETRIED) {
            LOG.warnf(
                    "Job %s (%s, queue %s) failed attempt %d, %s: %s",
                    job.id(),
                    spec.type(),
                    spec.queue(),
                    attempt.number(),
                    ending == Ending.FAILED ? "its last" : "next at " + job.runAt(),
                    job.error());
        }
    }

    private static Ending ending(Transition end) {
        return switch (end.after().state()) {
            case SUCCEEDED -> Ending.SUCCEEDED;
            case FAILED -> Ending.FAILED;
            case CANCELLED -> Ending.ABORTED;
            case SUSPENDED -> Ending.SUSPENDED;
            case BLOCKED, SCHEDULED, QUEUED, RUNNING ->
                end.isRetry() ? Ending.RETRIED : end.suspends() ? Ending.SUSPENDED : Ending.ABORTED;
        };
    }
}
