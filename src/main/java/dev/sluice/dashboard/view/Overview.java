package dev.sluice.dashboard.view;

import dev.sluice.job.Counts;
import dev.sluice.job.State;
import dev.sluice.queue.view.JobSummary;
import dev.sluice.queue.view.QueueView;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The queues at a glance.
 *
 * @param concerns what someone should look at, in a few words each
 */
@TemplateData
public record Overview(
        boolean unused, List<Concern> concerns, List<Figure> totals, List<QueueRow> queues, List<JobRow> failures) {

    @TemplateData
    public record Concern(String kind, String text, String href) {}

    public static Overview of(List<QueueView> queues, List<JobSummary> failures, Instant now) {
        Counts all = queues.stream().map(QueueView::counts).reduce(Counts.NONE, Counts::plus);
        List<QueueRow> rows =
                queues.stream().map(queue -> QueueRow.of(queue, now)).toList();
        List<Concern> concerns = new ArrayList<>();
        concern("full", rows, QueueRow::full).ifPresent(concerns::add);
        concern("paused", rows, QueueRow::paused).ifPresent(concerns::add);
        if (all.failed() > 0) {
            concerns.add(new Concern(
                    "failed", Words.count(all.failed(), "job has", "jobs have") + " failed", "/jobs?state=failed"));
        }
        return new Overview(
                all.total() == 0,
                concerns,
                State.ALL.stream()
                        .map(state -> Figure.of(all, state, null, null))
                        .toList(),
                rows,
                failures.stream().map(job -> JobRow.of(job, now)).toList());
    }

    private static Optional<Concern> concern(String kind, List<QueueRow> rows, Predicate<QueueRow> applies) {
        List<String> names = rows.stream().filter(applies).map(QueueRow::name).toList();
        String subject = names.size() == 1 ? names.get(0) + " is " : Words.count(names.size()) + " queues are ";
        return names.stream().findFirst().map(first -> new Concern(kind, subject + kind, "#queue-" + first));
    }
}
