package dev.sluice.dashboard.view;

import dev.sluice.engine.command.JobAction;
import dev.sluice.job.Counts;
import dev.sluice.service.Selection;
import io.quarkus.qute.TemplateData;
import java.util.List;
import java.util.Locale;

/**
 * What a change of many jobs would do, shown before it is made.
 *
 * @param action as it stands in an address
 * @param button such as "Retry 28 jobs"
 * @param counts the jobs that it would change, by state
 * @param jobs the {@link Selection} of them
 */
@TemplateData
public record BulkForm(String action, String button, String effect, Filters filters, List<Figure> counts, String jobs) {

    public static BulkForm of(JobAction action, Filters filters, Counts counts, Selection counted) {
        String jobs = Words.count(counted.size(), "job", "jobs");
        return new BulkForm(
                action.name().toLowerCase(Locale.ROOT),
                switch (action) {
                    case RETRY -> "Retry " + jobs;
                    case CANCEL -> "Cancel " + jobs;
                    case DELETE -> "Delete " + jobs;
                    case REPLAY -> "Replay " + jobs;
                },
                switch (action) {
                    case RETRY -> "Failed and cancelled jobs get all their attempts anew, and scheduled ones run now.";
                    case CANCEL -> "Unfinished jobs are cancelled, and running work is stopped.";
                    case DELETE -> "Jobs are erased with their input and result, for good. Running ones are left.";
                    case REPLAY -> "Each job that has ended is submitted again, as a copy. The others are left.";
                },
                filters,
                Figure.all(counts, filters).stream()
                        .filter(count -> !count.none())
                        .toList(),
                counted.text());
    }
}
