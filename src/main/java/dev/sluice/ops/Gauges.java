package dev.sluice.ops;

import dev.sluice.engine.Engine;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.Counts;
import dev.sluice.job.Lane;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.queue.Chore;
import dev.sluice.queue.Queues;
import dev.sluice.queue.lane.Slots;
import dev.sluice.queue.lane.Tasks;
import dev.sluice.queue.view.QueueView;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How full the queues and lanes are. The queues are read once a second, or less often if there are thousands, so that a
 * scrape never waits for the store. During an outage they keep their last values.
 */
@Singleton
class Gauges implements Chore {
    private record Depth(
            Counts counts, int capacity, @Nullable Instant oldest) {
        static final Depth NONE = new Depth(Counts.NONE, 0, null);

        double oldestSeconds() {
            return oldest == null
                    ? 0
                    : Math.max(0, Duration.between(oldest, Instant.now()).toMillis() / 1000.0);
        }
    }

    private final UnservedJobs unserved;
    private final MeterRegistry registry;
    private final Queues queues;
    private final Tasks tasks;
    private final JobMeters meters;
    private final int lambdaCapacity;
    private final MultiGauge jobs;
    private final MultiGauge capacity;
    private final MultiGauge oldest;
    private volatile Map<String, Depth> depths = Map.of();

    Gauges(
            MeterRegistry registry,
            Queues queues,
            Tasks tasks,
            JobMeters meters,
            UnservedJobs unserved,
            Environment environment) {
        this.unserved = unserved;
        this.registry = registry;
        this.queues = queues;
        this.tasks = tasks;
        this.meters = meters;
        lambdaCapacity = environment.defaults().capacity();
        jobs = perQueue("sluice.jobs", "Jobs that are stored, across all replicas");
        capacity = perQueue("sluice.queue.capacity", "The most unfinished jobs");
        oldest = perQueue("sluice.queue.oldest.waiting.seconds", "How long the oldest queued job has waited");
    }

    void start(@Observes @Priority(Interceptor.Priority.PLATFORM_AFTER) StartupEvent boot, Slots slots, Engine engine) {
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
        Gauge.builder("sluice.store.up", () -> engine.isStoreUp() ? 1 : 0)
                .description("Whether the store took the last write")
                .register(registry);
        refresh().onFailure(Refusal.class).recoverWithNull().await().indefinitely();
    }

    @Override
    public int secondsBetween() {
        return Chore.secondsFor(depths.size());
    }

    @Override
    public Multi<?> round() {
        return refresh().toMulti();
    }

    private Uni<Void> refresh() {
        return queues.all(QueueScope.ALL).invoke(this::show).chain(unserved::refresh);
    }

    private void show(List<QueueView> all) {
        Map<String, Depth> latest = new HashMap<>();
        all.forEach(
                queue -> latest.put(queue.name(), new Depth(queue.counts(), queue.capacity(), queue.oldestQueuedAt())));
        Counts lambdas = tasks.counts();
        if (lambdas.unfinished() > 0 || depths.containsKey(Tasks.QUEUE)) {
            latest.put(Tasks.QUEUE, new Depth(lambdas, lambdaCapacity, null));
        }
        boolean sameQueues = latest.keySet().equals(depths.keySet());
        depths = latest;
        if (!sameQueues) {
            register(latest.keySet());
        }
        meters.follow(latest.keySet());
    }

    private void register(Set<String> names) {
        List<MultiGauge.Row<?>> byState = new ArrayList<>();
        List<MultiGauge.Row<?>> capacities = new ArrayList<>();
        List<MultiGauge.Row<?>> ages = new ArrayList<>();
        for (String name : names) {
            Tags queue = Tags.of("queue", name);
            for (State state : State.ALL) {
                byState.add(MultiGauge.Row.of(
                        queue.and("state", state.label()),
                        () -> depth(name).counts().of(state)));
            }
            capacities.add(MultiGauge.Row.of(queue, () -> depth(name).capacity()));
            ages.add(MultiGauge.Row.of(queue, () -> depth(name).oldestSeconds()));
        }
        jobs.register(byState);
        capacity.register(capacities);
        oldest.register(ages);
    }

    private Depth depth(String queue) {
        return depths.getOrDefault(queue, Depth.NONE);
    }

    private MultiGauge perQueue(String name, String description) {
        return MultiGauge.builder(name).description(description).register(registry);
    }
}
