package dev.sluice.dashboard.view;

import dev.sluice.job.Attempt;
import dev.sluice.job.State;
import dev.sluice.service.view.JobSummary;
import dev.sluice.worker.WaitReasons;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job in a list.
 *
 * @param step its name in its workflow
 * @param url the one in its input, masked
 * @param worker the one that has it now
 * @param when its end if it has one, else its next start if that lies ahead, else its submit
 */
@TemplateData
public record JobRow(
        String id,
        String state,
        String type,
        @Nullable String step,
        @Nullable String url,
        List<String> labels,
        String queue,
        @Nullable String key,
        String keyHref,
        String attempts,
        @Nullable String error,
        @Nullable Holdup holdup,
        @Nullable String worker,
        String event,
        Moment when) {
    private static final int ERROR_CHARS = 200;
    private static final int URL_CHARS = 300;

    static JobRow of(JobSummary job, WaitReasons.@Nullable Wait wait, Instant now) {
        return of(job, wait, null, now);
    }

    static JobRow of(JobSummary job, WaitReasons.@Nullable Wait wait, @Nullable String url, Instant now) {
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
                job.name(),
                url == null ? null : Words.clip(url, URL_CHARS),
                job.labels().entrySet().stream()
                        .map(label -> label.getKey() + ":" + label.getValue())
                        .sorted()
                        .toList(),
                job.queue(),
                job.key(),
                Filters.NONE.with("key", job.key()).href(),
                Words.count(Timeline.counted(attempts)),
                job.error() == null ? null : Words.clip(job.error(), ERROR_CHARS),
                holdup(job, wait, now),
                job.state() == State.RUNNING ? attempts.get(attempts.size() - 1).worker() : null,
                event,
                Moment.of(when, now));
    }

    private static @Nullable Holdup holdup(JobSummary job, WaitReasons.@Nullable Wait wait, Instant now) {
        Suspension suspension = Suspension.of(job, now);
        if (suspension != null) {
            return suspension.brief();
        }
        return wait == null ? null : Holdup.of(job, wait, now);
    }
}
