package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.Times;
import dev.sluice.store.JobFilter;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The filters of the list of jobs, as its address and its form hold them. */
@TemplateData
public record Filters(Map<String, List<String>> values) {
    public static final Filters NONE = new Filters(Map.of());

    private static final List<String> NAMES = List.of(
            "queue", "state", "type", "key", "batch", "schedule", "parent", "unique", "label", "error", "from", "to");
    /** A day or a time with no offset, also as the pages write one. */
    private static final Pattern IN_UTC = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[T ]([\\d:.]+))?(?: UTC)?");

    @TemplateData
    public record Pair(String name, String value) {}

    /** Reads a query or a form, leaving out what is blank. Only labels may be several. A mistake is refused only when they are used. */
    public static Filters of(Map<String, List<String>> sent, UnaryOperator<String> tidy) {
        Map<String, List<String>> values = new HashMap<>();
        for (String name : NAMES) {
            List<String> given = sent.getOrDefault(name, List.of()).stream()
                    .map(tidy)
                    .filter(value -> !value.isEmpty())
                    .limit(name.equals("label") ? Long.MAX_VALUE : 1)
                    .toList();
            if (!given.isEmpty()) {
                values.put(name, given);
            }
        }
        return new Filters(values);
    }

    /** The same filters with this one set, or taken away by null. */
    public Filters with(String name, @Nullable String value) {
        Map<String, List<String>> changed = new HashMap<>(values);
        changed.compute(name, (same, old) -> value == null ? null : List.of(value));
        return new Filters(changed);
    }

    public Filters inQueue(String queue) {
        return with("queue", queue);
    }

    public Filters in(@Nullable State state) {
        return with("state", state == null ? null : state.label());
    }

    /** With times in place of durations, so that they mean the same later. */
    public Filters fixed() {
        return with("from", Objects.toString(time("from"), null)).with("to", Objects.toString(time("to"), null));
    }

    /** The empty text for a filter that is not set. */
    public String text(String name) {
        return requireNonNullElse(first(name), "");
    }

    public List<String> labels() {
        return values.getOrDefault("label", List.of());
    }

    public List<Pair> pairs() {
        return NAMES.stream()
                .flatMap(name -> values.getOrDefault(name, List.of()).stream().map(value -> new Pair(name, value)))
                .toList();
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    public JobFilter within(QueueScope scope) {
        return new JobFilter(
                first("queue"),
                values.containsKey("state") ? State.of(text("state")) : null,
                first("type"),
                first("key"),
                first("batch"),
                labels().stream().map(Filters::label).toList(),
                time("from"),
                time("to"),
                first("error"),
                new JobFilter.Origin(first("schedule"), first("parent"), first("unique")),
                scope);
    }

    public String href() {
        Link link = Link.to("/jobs");
        for (Pair pair : pairs()) {
            link = link.with(pair.name(), pair.value());
        }
        return link.href();
    }

    private @Nullable String first(String name) {
        return values.containsKey(name) ? values.get(name).get(0) : null;
    }

    private @Nullable Instant time(String name) {
        if (!values.containsKey(name)) {
            return null;
        }
        Matcher utc = IN_UTC.matcher(text(name));
        return Times.timeOrAgo(
                name,
                utc.matches() ? utc.group(1) + "T" + requireNonNullElse(utc.group(2), "00:00") + "Z" : text(name),
                Instant.now());
    }

    private static Map.Entry<String, String> label(String text) {
        int colon = text.indexOf(':');
        if (colon < 0) {
            throw Refusal.invalid("a label must be its name, a colon and its value, such as order:4711");
        }
        return Map.entry(text.substring(0, colon), text.substring(colon + 1));
    }
}
