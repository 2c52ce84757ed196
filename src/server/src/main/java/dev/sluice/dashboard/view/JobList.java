package dev.sluice.dashboard.view;

import dev.sluice.job.State;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.Page;
import dev.sluice.service.view.QueueView;
import dev.sluice.worker.TypeView;
import dev.sluice.worker.WaitReasons;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A page of jobs, and the filters that chose them.
 *
 * @param queues some names to suggest
 * @param refusal why the filters could not be applied
 */
@TemplateData
public record JobList(
        Filters filters,
        List<Tab> tabs,
        List<String> queues,
        List<Choice> types,
        List<JobRow> jobs,
        Pager pager,
        @Nullable String refusal) {

    @TemplateData
    public record Tab(String label, String href, boolean current) {}

    public static JobList of(
            Filters filters,
            @Nullable String cursor,
            Page<JobSummary> page,
            Map<String, WaitReasons.Wait> waits,
            Map<String, String> urls,
            List<QueueView> queues,
            List<TypeView> types,
            @Nullable String refusal,
            Instant now) {
        List<Tab> tabs = new ArrayList<>(List.of(tab("all", filters, null)));
        State.ALL.forEach(state -> tabs.add(tab(state.label(), filters, state)));
        return new JobList(
                filters,
                tabs,
                queues.stream().map(QueueView::name).sorted().toList(),
                choices(types, filters.text("type")),
                page.items().stream()
                        .map(job -> JobRow.of(job, waits.get(job.id()), urls.get(job.id()), now))
                        .toList(),
                Pager.of(filters.href(), cursor, page.next()),
                refusal);
    }

    private static Tab tab(String label, Filters filters, @Nullable State state) {
        return new Tab(label, filters.in(state).href(), filters.in(state).equals(filters));
    }

    /** The chosen name is offered even if it is gone, since jobs outlive their type. */
    private static List<Choice> choices(List<TypeView> known, String chosen) {
        return Stream.concat(known.stream().map(TypeView::name), Stream.of(chosen))
                .filter(name -> !name.isEmpty())
                .distinct()
                .sorted()
                .map(name -> new Choice(name, name.equals(chosen)))
                .toList();
    }
}
