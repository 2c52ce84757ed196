package dev.sluice.ops;

import dev.sluice.job.QueueScope;
import dev.sluice.queue.workers.Workers;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Shows the jobs that wait for a worker that is not there. It is read with the queues' gauges. */
@Singleton
class UnservedJobs {
    private final Workers workers;
    private final MultiGauge gauge;
    private volatile Map<String, Long> byType = Map.of();

    UnservedJobs(Workers workers, MeterRegistry registry) {
        this.workers = workers;
        gauge = MultiGauge.builder("sluice.jobs.unserved")
                .description("Queued jobs that no worker asks for, across all replicas")
                .register(registry);
    }

    Uni<Void> refresh() {
        return workers.unserved(QueueScope.ALL).invoke(this::show).replaceWithVoid();
    }

    private void show(Map<String, Long> latest) {
        byType = latest;
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        latest.keySet()
                .forEach(type ->
                        rows.add(MultiGauge.Row.of(Tags.of("type", type), () -> byType.getOrDefault(type, 0L))));
        gauge.register(rows);
    }
}
