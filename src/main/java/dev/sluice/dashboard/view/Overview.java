package dev.sluice.dashboard.view;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.sluice.job.Counts;
import dev.sluice.queue.view.JobSummary;
import dev.sluice.schedule.ScheduleView;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The queues at a glance.
 *
 * @param queues by name; of many, those that most need a look
 * @param allQueues how many there are, if some are left out
 */
@TemplateData
public record Overview(
        boolean unused,
        List<Concern> concerns,
        List<Figure> totals,
        List<QueueRow> queues,
        @Nullable String allQueues,
        List<JobRow> failures) {
    private static final int QUEUES_SHOWN = 25;

    public static Overview of(
            List<Checkup> queues,
            List<ScheduleView> schedules,
            Map<String, Long> unserved,
            List<JobSummary> failures,
            Instant now) {
        Counts all = queues.stream().map(queue -> queue.queue().counts()).reduce(Counts.NONE, Counts::plus);
        List<Concern> concerns = Concern.all(queues, schedules, unserved, now);
        return new Overview(
                all.total() == 0 && concerns.isEmpty(),
                concerns,
                Figure.all(all, Filters.NONE),
                queues.stream()
                        .collect(groupingBy(queue -> queue.urgency(now), TreeMap::new, toList()))
                        .values()
                        .stream()
                        .flatMap(List::stream)
                        .limit(QUEUES_SHOWN)
                        .sorted(Comparator.comparing(Checkup::name))
                        .map(queue -> QueueRow.of(queue, now))
                        .toList(),
                queues.size() > QUEUES_SHOWN ? Words.count(queues.size()) : null,
                failures.stream().map(job -> JobRow.of(job, null, now)).toList());
    }
}
