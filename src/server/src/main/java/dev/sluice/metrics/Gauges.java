package dev.sluice.metrics;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.consumer.LambdaQueue;
import dev.sluice.consumer.Slots;
import dev.sluice.core.Core;
import dev.sluice.engine.Caller;
import dev.sluice.job.Counts;
import dev.sluice.job.Lane;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.service.Chore;
import dev.sluice.service.view.QueueView;
import dev.sluice.settings.SluiceSettings;
import dev.sluice.store.OutboxTable;
import dev.sluice.store.Tables;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How full the queues and lanes are, and what waits in vain. The queues are read once a second, or less often if there are thousands, so that a
 * scrape never waits for the store. During an outage they keep their last values.
 */
@Singleton
class Gauges implements Chore, Family.Source {
    private record Depth(
            Counts counts,
            int capacity,
            @Nullable Integer suspendedCapacity,
            @Nullable Instant oldest) {
        double oldestSeconds(Instant now) {
            return oldest == null
                    ? 0
                    : Math.max(0, Duration.between(oldest, now).toMillis() / 1000.0);
        }
    }

    private final MeterRegistry registry;
    private final Core core;
    private final LambdaQueue lambdas;
    private final JobMeters meters;
    private final int lambdaCapacity;

    /** The store's clock as it was last read, and running on. This machine's need not agree with it. */
    private volatile InstantSource clock = InstantSource.system();

    /** Changed in place, so that no slow scrape keeps an old copy alive. */
    private final Map<String, Depth> depths = new ConcurrentHashMap<>();

    private final Map<String, Long> unserved = new ConcurrentHashMap<>();

    Gauges(MeterRegistry registry, Core core, LambdaQueue lambdas, JobMeters meters) {

        this.registry = registry;
        this.core = core;
        this.lambdas = lambdas;
        this.meters = meters;
        lambdaCapacity = core.environment.defaults().capacity();
    }

    void start(
            @Observes @Priority(Interceptor.Priority.PLATFORM_AFTER) StartupEvent boot,
            Slots slots,
            SluiceSettings settings) {
        for (Lane lane : Lane.values()) {
            Gauge.builder("sluice.lane.busy", () -> slots.busy(lane))
                    .description("Slots in use")
                    .tag("lane", lane.label())
                    .register(registry);
            Gauge.builder("sluice.lane.size", () -> slots.size(lane))
                    .description("Slots")
                    .tag("lane", lane.label())
                    .register(registry);
        }
        Gauge.builder("sluice.store.up", () -> core.engine.isStoreUp() && !core.store.isFull() ? 1 : 0)
                .description("Whether the store takes new jobs")
                .register(registry);
        if (settings.postgres().outbox()) {
            Gauge.builder(
                            "sluice.outbox.invalid.rows",
                            () -> core.invalidRows
                                    .latest()
                                    .map(OutboxTable.Rejected::rows)
                                    .orElse(0L))
                    .description("Rows of the outbox that have an error, and make no job")
                    .register(registry);
        }
        ask(caller -> refresh())
                .onFailure(Refusal.class)
                .recoverWithNull()
                .await()
                .indefinitely();
    }

    @Override
    public int secondsBetween() {
        return Chore.secondsFor(depths.size());
    }

    @Override
    public CompletableFuture<?> round(Runnable stepped) {
        return refresh();
    }

    @Override
    public List<Family<?>> families() {
        return List.of(
                new Family<>(
                        "sluice_jobs_unserved",
                        Family.Type.GAUGE,
                        "Queued jobs that no worker asks for, across all replicas",
                        unserved.entrySet(),
                        (row, out) -> out.add("", row.getValue().doubleValue(), "type", row.getKey())),
                perQueue("sluice_jobs", "Jobs that are stored, across all replicas", Gauges::writeStates),
                perQueue(
                        "sluice_queue_capacity",
                        "The most unfinished jobs that are not suspended",
                        (row, out) -> out.add("", row.getValue().capacity(), "queue", row.getKey())),
                perQueue("sluice_queue_suspended_capacity", "The most suspended jobs", Gauges::writeSuspendedCapacity),
                perQueue(
                        "sluice_queue_oldest_waiting_seconds",
                        "How long the oldest queued job has waited",
                        (row, out) ->
                                out.add("", row.getValue().oldestSeconds(clock.instant()), "queue", row.getKey())));
    }

    private CompletableFuture<Void> refresh() {
        return core.reader
                .read(Caller.OWN, Tables::now)
                .thenAccept(this::setClock)
                .thenCompose(done -> core.queues.all(Caller.OWN, QueueScope.ALL))
                .thenAccept(this::show)
                .thenCompose(done -> core.workers.unserved(Caller.OWN, QueueScope.ALL))
                .thenAccept(all -> {
                    Map<String, Long> latest = new HashMap<>();
                    all.forEach(some -> latest.merge(some.type(), some.jobs(), Long::sum));
                    unserved.putAll(latest);
                    unserved.keySet().retainAll(latest.keySet());
                });
    }

    private void setClock(Instant now) {
        long readAt = System.nanoTime();
        clock = () -> now.plusNanos(System.nanoTime() - readAt);
    }

    private void show(List<QueueView> all) {
        Map<String, Depth> latest = new HashMap<>();
        all.forEach(queue -> latest.put(
                queue.name(),
                new Depth(queue.counts(), queue.capacity(), queue.suspendedCapacity(), queue.oldestQueuedAt())));
        Counts inMemory = lambdas.counts();
        if (inMemory.unfinished() > 0 || depths.containsKey(LambdaQueue.QUEUE)) {
            latest.put(LambdaQueue.QUEUE, new Depth(inMemory, lambdaCapacity, null, null));
        }
        depths.putAll(latest);
        depths.keySet().retainAll(latest.keySet());
        meters.follow(latest.keySet());
    }

    private Family<?> perQueue(String name, String help, BiConsumer<Map.Entry<String, Depth>, Family.Samples> write) {
        return new Family<>(name, Family.Type.GAUGE, help, depths.entrySet(), write);
    }

    /** Lambdas never suspend, so their queue has none. */
    private static void writeSuspendedCapacity(Map.Entry<String, Depth> row, Family.Samples out) {
        Integer most = row.getValue().suspendedCapacity();
        if (most != null) {
            out.add("", most, "queue", row.getKey());
        }
    }

    private static void writeStates(Map.Entry<String, Depth> row, Family.Samples out) {
        for (State state : State.ALL) {
            out.add("", (double) row.getValue().counts().of(state), "queue", row.getKey(), "state", state.label());
        }
    }
}
