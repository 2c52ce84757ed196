package dev.sluice.dashboard.view;

import dev.sluice.engine.state.Replays;
import dev.sluice.service.Surroundings;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.JobView;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A line of a job's details.
 *
 * @param id tells it from the others on the page
 * @param href where its value leads
 */
@TemplateData
public record Fact(
        String id, String name, String value, @Nullable String href) {
    private static final int STEPS_NAMED = 10;

    /** Those that the job has. */
    static List<Fact> of(JobView view, Surroundings.Ties ties, Instant now) {
        JobSummary job = view.summary();
        String batch = ties.batch() ? "/batches/" + job.batch() : null;
        Stream<Optional<Fact>> facts = Stream.of(
                of("Type", job.type(), "/types/" + job.type()),
                of("Queue", job.queue(), Filters.NONE.inQueue(job.queue()).href()),
                of("Key", job.key(), Filters.NONE.with("key", job.key()).href()),
                of("Batch", job.batch(), batch),
                of(
                        "Schedule",
                        job.schedule(),
                        ties.schedule()
                                ? "/schedules/" + job.schedule()
                                : Filters.NONE.with("schedule", job.schedule()).href()),
                of("Step", job.name(), null),
                of("After", after(view), batch),
                of("When", job.when() == null ? null : job.when().label(), null),
                of("Priority", job.priority() == 0 ? null : Integer.toString(job.priority()), null),
                of(
                        "Unique",
                        job.unique(),
                        Filters.NONE.with("unique", job.unique()).href()),
                of(
                        "Expires",
                        job.expiresAt() == null
                                ? null
                                : Moment.of(job.expiresAt(), now).utc(),
                        null),
                of("Timeout", job.timeout(), null),
                of("Attempts", attempts(job.retry()), null),
                of("Callback", Objects.toString(job.callback(), null), null),
                of(
                        "Children",
                        ties.children() ? "List them" : null,
                        Filters.NONE.with("parent", job.id()).href()),
                of(
                        "Replays",
                        ties.replays() ? "List them" : null,
                        Filters.NONE
                                .with("label", Replays.LABEL + ":" + job.id())
                                .href()));
        List<Fact> all = new ArrayList<>(facts.flatMap(Optional::stream).toList());
        Map<String, String> labels = new TreeMap<>(job.labels());
        // It has a line of its own.
        labels.remove(Replays.LABEL);
        labels.forEach((name, value) -> {
            String label = name + ":" + value;
            all.add(new Fact(
                    "label-" + all.size(),
                    "Label",
                    label,
                    Filters.NONE.with("label", label).href()));
        });
        return all;
    }

    private static Optional<Fact> of(String name, @Nullable String value, @Nullable String href) {
        return Optional.ofNullable(value).map(text -> new Fact(name.toLowerCase(Locale.ROOT), name, text, href));
    }

    private static @Nullable String after(JobView view) {
        List<String> names = view.after();
        if (names == null) {
            return null;
        }
        return names.size() > STEPS_NAMED ? Words.count(names.size()) + " steps" : String.join(", ", names);
    }

    private static String attempts(JobSummary.Retry retry) {
        return retry.attempts() == 1
                ? "1"
                : Words.count(retry.attempts()) + ", " + retry.backoff() + " to " + retry.maxBackoff() + " apart";
    }
}
