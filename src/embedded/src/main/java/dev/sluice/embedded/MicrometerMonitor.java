package dev.sluice.embedded;

import dev.sluice.core.Core;
import dev.sluice.engine.Caller;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.service.Chore;
import dev.sluice.service.view.QueueView;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The server's main metrics, under the same names, in the application's registry. */
public final class MicrometerMonitor implements Monitor, MeterBinder {
    /** Until it is bound, one that keeps nothing. */
    private volatile MeterRegistry registry = new CompositeMeterRegistry();

    private volatile Map<String, QueueView> queues = Map.of();

    /** The queues that have their gauges, and "" for the store. A registry warns of a gauge that it has already. */
    private final Set<String> shown = ConcurrentHashMap.newKeySet();

    @Override
    public void bindTo(MeterRegistry given) {
        registry = given;
        shown.clear();
    }

    @Override
    public void accepted(String queue) {
        registry.counter("sluice.jobs.accepted", "queue", queue).increment();
    }

    @Override
    public void refused(String queue, Refusal.Reason reason) {
        registry.counter("sluice.jobs.refused", "queue", queue, "reason", label(reason))
                .increment();
    }

    @Override
    public void started(String queue, String type, Duration waited) {
        registry.timer("sluice.job.wait", "queue", queue, "type", type).record(waited);
    }

    @Override
    public void ended(String queue, String type, Ending ending, Duration ran) {
        registry.timer("sluice.job.run", "queue", queue, "type", type).record(ran);
        registry.counter("sluice.attempts", "queue", queue, "type", type, "outcome", label(ending))
                .increment();
    }

    @Override
    public Chore watch(Core core) {
        return stepped -> {
            if (shown.add("")) {
                registry.gauge(
                        "sluice.store.up", core, same -> same.engine.isStoreUp() && !same.store.isFull() ? 1 : 0);
            }
            return core.queues.all(Caller.OWN, QueueScope.ALL).thenAccept(this::show);
        };
    }

    private void show(List<QueueView> all) {
        queues = all.stream().collect(Collectors.toMap(QueueView::name, Function.identity()));
        for (String queue : queues.keySet().stream().filter(shown::add).toList()) {
            gauge("sluice.queue.capacity", queue, Tags.empty(), QueueView::capacity);
            gauge("sluice.queue.oldest.waiting.seconds", queue, Tags.empty(), MicrometerMonitor::oldestSeconds);
            for (State state : State.ALL) {
                gauge("sluice.jobs", queue, Tags.of("state", state.label()), view ->
                        (double) view.counts().of(state));
            }
        }
    }

    private void gauge(String name, String queue, Tags tags, ToDoubleFunction<QueueView> value) {
        Gauge.builder(name, () -> {
                    QueueView view = queues.get(queue);
                    return view == null ? 0 : value.applyAsDouble(view);
                })
                .tags(tags.and("queue", queue))
                .register(registry);
    }

    private static double oldestSeconds(QueueView queue) {
        Instant oldest = queue.oldestQueuedAt();
        return oldest == null
                ? 0
                : Math.max(0, Duration.between(oldest, Instant.now()).toMillis() / 1000.0);
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
