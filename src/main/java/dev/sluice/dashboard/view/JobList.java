package dev.sluice.dashboard.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.State;
import dev.sluice.queue.view.JobSummary;
import dev.sluice.queue.view.Page;
import dev.sluice.queue.view.QueueView;
import dev.sluice.store.JobFilter;
import io.quarkus.qute.TemplateData;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A page of jobs, and the filters that chose them. A filter that is not set is the empty text. */
@TemplateData
public record JobList(
        List<Tab> tabs,
        List<Choice> queues,
        List<Choice> types,
        String state,
        String key,
        String batch,
        boolean filtered,
        List<JobRow> jobs,
        Pager pager) {

    @TemplateData
    public record Tab(String label, String href, boolean current) {}

    @TemplateData
    public record Choice(String name, boolean chosen) {}

    public static JobList of(
            JobFilter filter,
            @Nullable String cursor,
            Page<JobSummary> page,
            List<QueueView> queues,
            List<String> types,
            Instant now) {
        List<Tab> tabs = new ArrayList<>(List.of(tab("all", filter, null)));
        State.ALL.forEach(state -> tabs.add(tab(state.label(), filter, state)));
        return new JobList(
                tabs,
                choices(queues.stream().map(QueueView::name).toList(), filter.queue()),
                choices(types, filter.type()),
                filter.state() == null ? "" : filter.state().label(),
                requireNonNullElse(filter.key(), ""),
                requireNonNullElse(filter.batch(), ""),
                !filter.equals(JobFilter.ALL),
                page.items().stream().map(job -> JobRow.of(job, now)).toList(),
                Pager.of(href(filter), cursor, page.next()));
    }

    /** The address of the list with these filters. */
    static String href(JobFilter filter) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        add(query, "queue", filter.queue());
        add(query, "state", filter.state() == null ? null : filter.state().label());
        add(query, "type", filter.type());
        add(query, "key", filter.key());
        add(query, "batch", filter.batch());
        return "/jobs" + query;
    }

    private static void add(StringJoiner query, String name, @Nullable String value) {
        if (value != null) {
            query.add(name + "=" + URLEncoder.encode(value, UTF_8));
        }
    }

    private static Tab tab(String label, JobFilter filter, @Nullable State state) {
        JobFilter changed = new JobFilter(filter.queue(), state, filter.type(), filter.key(), filter.batch());
        return new Tab(label, href(changed), state == filter.state());
    }

    /** The chosen name is offered even if it is gone, since jobs outlive their queue. */
    private static List<Choice> choices(List<String> known, @Nullable String chosen) {
        Set<String> names = new TreeSet<>(known);
        if (chosen != null) {
            names.add(chosen);
        }
        return names.stream().map(name -> new Choice(name, name.equals(chosen))).toList();
    }
}
