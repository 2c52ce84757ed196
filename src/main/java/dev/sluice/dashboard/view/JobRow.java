package dev.sluice.dashboard.view;

import dev.sluice.job.Attempt;
import dev.sluice.job.State;
import dev.sluice.queue.view.JobSummary;
import dev.sluice.store.JobFilter;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job in a list.
 *
 * @param when its end if it has one, else its next start if that lies ahead, else its submit
 */
@TemplateData
public record JobRow(
        String id,
        String state,
        String type,
        String queue,
        @Nullable String key,
        String keyHref,
        int attempts,
        @Nullable String error,
        String event,
        Moment when) {
    private static final int ERROR_CHARS = 200;

    static JobRow of(JobSummary job, Instant now) {
        List<Attempt> attempts = job.attempts();
        String event = "submitted";
        Instant when = job.createdAt();
        if (job.finishedAt() != null) {
            event = "ended";
            when = job.finishedAt();
        } else if (job.state() == State.SCHEDULED) {
            event = "due";
            when = job.runAt();
        }
        return new JobRow(
                job.id(),
                job.state().label(),
                job.type(),
                job.queue(),
                job.key(),
                JobList.href(new JobFilter(null, null, null, job.key(), null)),
                attempts.isEmpty() ? 0 : attempts.get(attempts.size() - 1).number(),
                job.error() == null ? null : Words.clip(job.error(), ERROR_CHARS),
                event,
                Moment.of(when, now));
    }
}
