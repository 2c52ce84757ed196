package dev.sluice.dashboard.view;

import dev.sluice.job.State;
import dev.sluice.store.JobFilter;
import io.quarkus.qute.TemplateData;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The filters of the list of jobs, as its address and its form hold them. */
@TemplateData
public record Filters(Map<String, String> values) {
    public static final List<String> NAMES = List.of("queue", "state", "type", "key", "batch");
    public static final Filters NONE = new Filters(Map.of());

    /** The same filters with this one set, or taken away by null. */
    public Filters with(String name, @Nullable String value) {
        Map<String, String> changed = new HashMap<>(values);
        changed.compute(name, (same, old) -> value);
        return new Filters(changed);
    }

    public Filters inQueue(String queue) {
        return with("queue", queue);
    }

    public Filters in(@Nullable State state) {
        return with("state", state == null ? null : state.label());
    }

    /** The empty text for a filter that is not set. */
    public String text(String name) {
        return values.getOrDefault(name, "");
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    public JobFilter parsed() {
        return new JobFilter(
                values.get("queue"),
                values.containsKey("state") ? State.of(text("state")) : null,
                values.get("type"),
                values.get("key"),
                values.get("batch"));
    }

    public String href() {
        return hrefOf("/jobs");
    }

    public String hrefOf(String path) {
        Link link = Link.to(path);
        for (String name : NAMES) {
            link = link.with(name, values.get(name));
        }
        return link.href();
    }
}
