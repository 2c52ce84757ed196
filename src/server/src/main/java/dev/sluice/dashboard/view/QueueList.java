package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNullElse;

import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A page of queues, by name.
 *
 * @param name a part of the names that are wanted, or the empty text
 */
@TemplateData
public record QueueList(String name, List<Choice> statuses, String found, List<QueueRow> queues, Pager pager) {
    private static final int ROWS = 50;

    public static QueueList of(
            List<Checkup> all, @Nullable String name, @Nullable Trouble trouble, @Nullable String after, Instant now) {
        String part = requireNonNullElse(name, "");
        List<Checkup> found = all.stream()
                .filter(queue -> queue.name().toLowerCase(Locale.ROOT).contains(part.toLowerCase(Locale.ROOT)))
                .filter(queue -> trouble == null || trouble.affects(queue, now))
                .toList();
        List<Checkup> rest = found.stream()
                .filter(queue -> after == null || queue.name().compareTo(after) > 0)
                .sorted(Comparator.comparing(Checkup::name))
                .toList();
        return new QueueList(
                part,
                Arrays.stream(Trouble.values())
                        .map(each -> new Choice(each.label(), each == trouble))
                        .toList(),
                Words.count(found.size(), "queue", "queues"),
                rest.stream().limit(ROWS).map(queue -> QueueRow.of(queue, now)).toList(),
                Pager.byName(
                        href(name, trouble),
                        after,
                        rest.size() > ROWS ? rest.get(ROWS - 1).name() : null));
    }

    static String href(@Nullable String name, @Nullable Trouble trouble) {
        return Link.to("/queues")
                .with("name", name)
                .with("status", trouble == null ? null : trouble.label())
                .href();
    }
}
