package dev.sluice.dashboard;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.sluice.dashboard.view.Checkup;
import dev.sluice.dashboard.view.Filters;
import dev.sluice.job.State;
import dev.sluice.queue.Jobs;
import dev.sluice.queue.Queues;
import dev.sluice.queue.request.Paging;
import dev.sluice.queue.view.JobSummary;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;

/** Reads what tells whether queues are well. */
@Singleton
class Checkups {
    private static final Paging NEWEST = Paging.of(null, Paging.MAX_LIMIT);

    private final Queues queues;
    private final Jobs jobs;

    Checkups(Queues queues, Jobs jobs) {
        this.queues = queues;
        this.jobs = jobs;
    }

    Uni<List<Checkup>> all() {
        return Uni.combine()
                .all()
                .unis(queues.all(), retrying(Filters.NONE))
                .with((all, retrying) -> all.stream()
                        .map(queue -> new Checkup(queue, retrying.getOrDefault(queue.name(), 0L)))
                        .toList());
    }

    Uni<Checkup> of(String name) {
        return queues.get(name)
                .chain(queue -> retrying(Filters.NONE.inQueue(name))
                        .map(retrying -> new Checkup(queue, retrying.getOrDefault(name, 0L))));
    }

    private Uni<Map<String, Long>> retrying(Filters among) {
        return jobs.list(among.in(State.SCHEDULED).parsed(), NEWEST)
                .map(page -> page.items().stream()
                        .filter(job -> job.error() != null)
                        .collect(groupingBy(JobSummary::queue, counting())));
    }
}
