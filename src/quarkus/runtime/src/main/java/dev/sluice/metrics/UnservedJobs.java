package dev.sluice.metrics;

import dev.sluice.core.Core;
import dev.sluice.engine.Caller;
import dev.sluice.job.QueueScope;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Shows the jobs that wait for a worker that is not there. It is read with the queues' gauges. */
@Singleton
class UnservedJobs implements Family.Source {
    private final Core core;
    private final Map<String, Long> byType = new ConcurrentHashMap<>();

    UnservedJobs(Core core) {
        this.core = core;
    }

    @Override
    public List<Family<?>> families() {
        return List.of(new Family<>(
                "sluice_jobs_unserved",
                Family.Type.GAUGE,
                "Queued jobs that no worker asks for, across all replicas",
                byType.entrySet(),
                (row, out) -> out.add("", row.getValue().doubleValue(), "type", row.getKey())));
    }

    CompletableFuture<Void> refresh() {
        return core.workers.unserved(Caller.OWN, QueueScope.ALL).thenAccept(this::show);
    }

    private void show(Map<String, Long> latest) {
        byType.putAll(latest);
        byType.keySet().retainAll(latest.keySet());
    }
}
