package dev.sluice.dashboard.view;

import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.JobView;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
    static List<Fact> of(JobView view, Instant now) {
        JobSummary job = view.summary();
        Stream<Optional<Fact>> facts = Stream.of(
                of("Type", job.type(), Filters.NONE.with("type", job.type()).href()),
                of("Queue", job.queue(), Filters.NONE.inQueue(job.queue()).href()),
                of("Key", job.key(), Filters.NONE.with("key", job.key()).href()),
                of("Batch", job.batch(), "/batches/" + job.batch()),
                of("Step", job.name(), null),
                of("After", after(view), "/batches/" + job.batch()),
                of("When", job.when() == null ? null : job.when().label(), null),
                of("Priority", job.priority() == 0 ? null : Integer.toString(job.priority()), null),
                of("Unique", job.unique(), null),
                of(
                        "Expires",
                        job.expiresAt() == null
                                ? null
                                : Moment.of(job.expiresAt(), now).utc(),
                        null),
                of("Timeout", job.timeout(), null),
                of("Attempts", attempts(job.retry()), null),
                of("Callback", Objects.toString(job.callback(), null), null));
        List<Fact> all = new ArrayList<>(facts.flatMap(Optional::stream).toList());
        new TreeMap<>(job.labels()).forEach((name, value) -> {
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
