package dev.sluice.queue.ledger;

import dev.sluice.job.Attempt;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.State;
import dev.sluice.queue.ledger.QueueObserver.Ending;
import io.quarkus.arc.All;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Tells the {@link QueueObserver} beans what each commit did, and logs a line for each failed attempt. */
@Singleton
public class Observers {
    private static final Logger LOG = Logger.getLogger("dev.sluice.jobs");

    private final List<QueueObserver> observers;

    public Observers(@All List<QueueObserver> observers, Writer writer) {
        this.observers = observers;
        writer.onCommit(this::committed);
    }

    public void tell(Consumer<QueueObserver> event) {
        observers.forEach(event);
    }

    private void committed(Ledger ledger) {
        for (Transition transition : ledger.transitions()) {
            Job job = transition.after();
            String queue = job.spec().queue();
            Job ran = transition.ended();
            if (transition.before() == null) {
                tell(observer -> observer.accepted(queue));
            } else if (job.state() == State.RUNNING) {
                Duration waited = Duration.between(job.waitingSince(), ledger.now());
                tell(observer -> observer.started(queue, job.spec().type(), waited));
            } else if (ran != null) {
                Attempt attempt = ran.attempts().get(ran.attempts().size() - 1);
                ended(job, attempt, ending(ran, job), Duration.between(attempt.startedAt(), ledger.now()));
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

    private static Ending ending(Job ran, Job after) {
        return switch (after.state()) {
            case SUCCEEDED -> Ending.SUCCEEDED;
            case FAILED -> Ending.FAILED;
            case CANCELLED -> Ending.ABORTED;
            case SCHEDULED, QUEUED, RUNNING -> after.spent() < ran.spent() ? Ending.ABORTED : Ending.RETRIED;
        };
    }
}
