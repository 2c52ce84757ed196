package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Attempt;
import dev.sluice.service.view.JobSummary;
import dev.sluice.worker.Crew;
import dev.sluice.worker.WaitReasons;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;

/**
 * Why a job waits, as the end of a sentence that begins "It waits".
 *
 * @param href where the cause can be seen or mended
 */
@TemplateData
public record Holdup(String text, String href, String link) {

    static Holdup of(JobSummary job, WaitReasons.Wait wait, Instant now) {
        String until = wait.until() == null
                ? ""
                : ", due " + Moment.of(wait.until(), now).relative();
        String text = cause(job, wait, now) + until;
        if (wait.holder() != null) {
            return new Holdup(text, "/jobs/" + wait.holder().id(), "See that job");
        }
        Link queue = Link.to("/queues/" + job.queue());
        return switch (wait.reason()) {
            case STEPS ->
                new Holdup(text, Filters.NONE.with("batch", job.batch()).href(), "List the steps");
            case NO_WORKER, WORKERS_BUSY, WORKERS_SILENT -> new Holdup(text, "/workers", "See the workers");
            case KEY_DAMAGED, KEY_PAUSED, KEY_FAILED, KEY_BREAKER, KEY_ORDER, KEY_CONCURRENCY, KEY_RATE ->
                new Holdup(text, queue.with("key", job.key()).href(), "See the key");
            default -> new Holdup(text, queue.href(), "See the queue");
        };
    }

    private static String cause(JobSummary job, WaitReasons.Wait wait, Instant now) {
        return switch (wait.reason()) {
            case STEPS -> steps(wait);
            case UNIQUE -> "for the running job that has its unique name";
            case TIME -> isPostponed(job) ? "because its handler has postponed it" : "for its time";
            case RETRY -> "for its next attempt";
            case QUEUE_DAMAGED -> "because the stored settings of its queue are damaged";
            case KEY_DAMAGED -> "because the stored settings of its key are damaged";
            case QUEUE_PAUSED -> "because its queue is paused";
            case QUEUE_CONCURRENCY -> "because its queue runs as many jobs as it may";
            case QUEUE_RATE -> "for its queue's rate" + shared(wait);
            case KEY_PAUSED -> "because its key is paused";
            case KEY_FAILED ->
                "because an earlier job of its key has failed" + (wait.holder() == null ? ", and is now deleted" : "");
            case KEY_BREAKER -> "for a trial of its key, whose breaker is open";
            case KEY_ORDER -> "for an earlier job of its key";
            case KEY_SUSPENDED -> "for an earlier job of its key, which is suspended";
            case KEY_CONCURRENCY -> "because its key runs as many jobs as it may";
            case KEY_RATE -> "for its key's rate" + shared(wait);
            case NO_WORKER -> "because no worker serves the type " + job.type() + " in the queue " + job.queue();
            case WORKERS_BUSY -> "for a free worker: " + busy(requireNonNull(wait.crew()), now);
            case WORKERS_SILENT ->
                "for a worker to ask for it: the last call of one was " + lastCall(requireNonNull(wait.crew()), now);
            case TURN -> "for its turn";
        };
    }

    private static String steps(WaitReasons.Wait wait) {
        WaitReasons.Holder step = wait.holder();
        if (step == null) {
            return "for " + Words.count(wait.jobs(), "step", "steps") + " before it";
        }
        return (step.name() == null ? "for the job " + step.id() : "for the step “" + step.name() + "”")
                + ", which is " + step.state().label()
                + (wait.jobs() > 1 ? ", and for " + Words.count(wait.jobs() - 1) + " more" : "");
    }

    private static String shared(WaitReasons.Wait wait) {
        return wait.jobs() > 1 ? ", which " + Words.count(wait.jobs()) + " queued jobs share" : "";
    }

    private static String busy(Crew crew, Instant now) {
        return Words.count(crew.workers(), "worker holds ", "workers hold ")
                + Words.count(crew.running(), "job", "jobs") + ", and last called " + lastCall(crew, now);
    }

    /** The store's clock may be a little ahead of this one. */
    private static String lastCall(Crew crew, Instant now) {
        return Moment.of(crew.lastSeenAt().isAfter(now) ? now : crew.lastSeenAt(), now)
                .relative();
    }

    private static boolean isPostponed(JobSummary job) {
        List<Attempt> attempts = job.attempts();
        return !attempts.isEmpty() && attempts.get(attempts.size() - 1).paused() == Attempt.Pause.POSTPONED;
    }
}
