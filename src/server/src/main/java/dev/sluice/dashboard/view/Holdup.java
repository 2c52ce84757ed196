package dev.sluice.dashboard.view;

import dev.sluice.job.Attempt;
import dev.sluice.service.view.JobSummary;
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
        String text =
                switch (wait.reason()) {
                            case STEPS -> "for the steps before it";
                            case UNIQUE -> "for the running job that has its unique name";
                            case TIME -> isPostponed(job) ? "because its handler has postponed it" : "for its time";
                            case RETRY -> "for its next attempt";
                            case QUEUE_DAMAGED -> "because the stored settings of its queue are damaged";
                            case KEY_DAMAGED -> "because the stored settings of its key are damaged";
                            case QUEUE_PAUSED -> "because its queue is paused";
                            case QUEUE_CONCURRENCY -> "because its queue runs as many jobs as it may";
                            case QUEUE_RATE -> "for its queue's rate";
                            case KEY_PAUSED -> "because its key is paused";
                            case KEY_FAILED -> "because an earlier job of its key has failed";
                            case KEY_BREAKER -> "for a trial of its key, whose breaker is open";
                            case KEY_ORDER -> "for an earlier job of its key";
                            case KEY_SUSPENDED -> "for an earlier job of its key, which is suspended";
                            case KEY_CONCURRENCY -> "because its key runs as many jobs as it may";
                            case KEY_RATE -> "for its key's rate";
                            case NO_WORKER -> "because no worker serves the type " + job.type();
                            case TURN -> "for its turn";
                        }
                        + until;
        Link queue = Link.to("/queues/" + job.queue());
        return switch (wait.reason()) {
            case STEPS -> new Holdup(text, "/batches/" + job.batch(), "See the workflow");
            case NO_WORKER -> new Holdup(text, "/workers", "See the workers");
            case KEY_FAILED, KEY_SUSPENDED -> new Holdup(text, "/jobs/" + wait.job(), "See that job");
            case KEY_DAMAGED, KEY_PAUSED, KEY_BREAKER, KEY_ORDER, KEY_CONCURRENCY, KEY_RATE ->
                new Holdup(text, queue.with("key", job.key()).href(), "See the key");
            default -> new Holdup(text, queue.href(), "See the queue");
        };
    }

    private static boolean isPostponed(JobSummary job) {
        List<Attempt> attempts = job.attempts();
        return !attempts.isEmpty() && attempts.get(attempts.size() - 1).paused() == Attempt.Pause.POSTPONED;
    }
}
