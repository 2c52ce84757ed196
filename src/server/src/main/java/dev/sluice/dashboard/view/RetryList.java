package dev.sluice.dashboard.view;

import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.Page;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page of a queue's jobs that wait for another attempt, or are making it. */
@TemplateData
public record RetryList(String queue, List<JobRow> jobs, Pager pager) {

    public static RetryList of(String queue, Page<JobSummary> page, @Nullable String cursor, Instant now) {
        return new RetryList(
                queue,
                page.items().stream().map(job -> JobRow.of(job, null, now)).toList(),
                Pager.of(href(queue), cursor, page.next()));
    }

    static String href(String queue) {
        return "/queues/" + queue + "/retrying";
    }
}
