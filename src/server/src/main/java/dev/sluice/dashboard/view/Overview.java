package dev.sluice.dashboard.view;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.sluice.job.Counts;
import dev.sluice.schedule.ScheduleView;
import dev.sluice.service.FullPlaces;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.StatsView;
import dev.sluice.store.OutboxTable.Rejected;
import dev.sluice.worker.Workers.Unserved;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The queues at a glance.
 *
 * @param causes of some concerns, and what to do about them
 * @param queues by name; of many, those that most need a look
 * @param allQueues how many there are, if some are left out
 */
@TemplateData
public record Overview(
        boolean unused,
        List<Concern> concerns,
        List<String> causes,
        List<Figure> totals,
        List<QueueRow> queues,
        @Nullable String allQueues,
        List<JobRow> failures) {
    private static final int QUEUES_SHOWN = 25;
    private static final int ERROR_CHARS = 300;

    public static Overview of(
            List<Checkup> queues,
            List<FullPlaces.Cause> full,
            List<ScheduleView> schedules,
            List<Unserved> unserved,
            List<JobSummary> failures,
            Optional<Rejected> outbox,
            StatsView lastHour,
            Instant now) {
        Counts all = queues.stream().map(queue -> queue.queue().counts()).reduce(Counts.NONE, Counts::plus);
        List<Concern> concerns = new ArrayList<>(Concern.all(queues, schedules, unserved, now));
        List<String> causes = new ArrayList<>();
        for (FullPlaces.Cause cause : full) {
            causes.add(Words.sentence(cause.text()));
            // A queue or key that has no place left is among the troubles already.
            if (cause.wanted() > 1) {
                concerns.add(Concern.of(cause));
            }
        }
        outbox.ifPresent(invalid -> {
            concerns.add(Concern.of(invalid));
            causes.add("Row " + invalid.id() + " of the outbox: " + Words.clip(invalid.error(), ERROR_CHARS)
                    + ". Delete an invalid row, or mend its job and set its error to null.");
        });
        return new Overview(
                all.total() == 0 && concerns.isEmpty() && lastHour.items().isEmpty(),
                concerns,
                causes,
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
