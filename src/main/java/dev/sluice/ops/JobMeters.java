package dev.sluice.ops;

import dev.sluice.job.Refusal;
import dev.sluice.queue.lane.Tasks;
import dev.sluice.queue.observe.QueueObserver;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Counts and times what this replica's jobs do. Meters are kept at hand, since a look-up costs more than a count. */
@Singleton
class JobMeters implements QueueObserver {
    private static final Duration[] BUCKETS = LongStream.of(
                    1, 5, 25, 100, 250, 1_000, 2_500, 10_000, 30_000, 120_000, 600_000, 3_600_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private record OfType(Timer waited, Timer ran, Map<Ending, Counter> endings) {}

    private final Map<String, Counter> accepted = new ConcurrentHashMap<>();
    private final Map<String, Map<String, OfType>> byQueueAndType = new ConcurrentHashMap<>();
    private final MeterRegistry registry;

    // Guarded by this.
    private final Set<String> expected = new HashSet<>();
    private Set<String> missing = new HashSet<>();

    JobMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    /**
     * Keeps series for the queues that exist. One that starts at 0 lets a rate see its first job. A queue must be missing
     * twice to lose its series, since it may have been made after the list was read.
     */
    synchronized void follow(Set<String> queues) {
        for (String queue : queues) {
            if (expected.add(queue)) {
                acceptedIn(queue);
                refusedIn(queue, Refusal.Reason.FULL);
            }
        }
        Set<String> gone = missing;
        missing = Stream.concat(accepted.keySet().stream(), byQueueAndType.keySet().stream())
                .filter(queue -> !queues.contains(queue) && !queue.equals(Tasks.QUEUE))
                .collect(Collectors.toCollection(HashSet::new));
        gone.retainAll(missing);
        if (!gone.isEmpty()) {
            forget(gone);
        }
    }

    private void forget(Set<String> queues) {
        registry.getMeters().stream()
                .filter(meter -> queues.contains(meter.getId().getTag("queue")))
                .forEach(registry::remove);
        accepted.keySet().removeAll(queues);
        byQueueAndType.keySet().removeAll(queues);
        expected.removeAll(queues);
        missing.removeAll(queues);
    }

    @Override
    public void accepted(String queue) {
        acceptedIn(queue).increment();
    }

    @Override
    public void refused(String queue, Refusal.Reason reason) {
        refusedIn(queue, reason).increment();
    }

    @Override
    public void started(String queue, String type, Duration waited) {
        of(queue, type).waited().record(waited);
    }

    @Override
    public void ended(String queue, String type, Ending ending, Duration ran) {
        OfType meters = of(queue, type);
        meters.ran().record(ran);
        Objects.requireNonNull(meters.endings().get(ending)).increment();
    }

    private Counter acceptedIn(String queue) {
        return accepted.computeIfAbsent(
                queue,
                absent -> Counter.builder("sluice.jobs.accepted")
                        .description("Jobs that were stored")
                        .tag("queue", queue)
                        .register(registry));
    }

    private Counter refusedIn(String queue, Refusal.Reason reason) {
        return Counter.builder("sluice.jobs.refused")
                .description("Submits that found no room")
                .tags("queue", queue, "reason", label(reason))
                .register(registry);
    }

    private OfType of(String queue, String type) {
        return byQueueAndType
                .computeIfAbsent(queue, absent -> new ConcurrentHashMap<>())
                .computeIfAbsent(type, absent -> register(Tags.of("queue", queue, "type", type)));
    }

    private OfType register(Tags tags) {
        Map<Ending, Counter> endings = new EnumMap<>(Ending.class);
        for (Ending ending : Ending.values()) {
            endings.put(
                    ending,
                    Counter.builder("sluice.attempts")
                            .description("Attempts that ended")
                            .tags(tags.and("outcome", label(ending)))
                            .register(registry));
        }
        return new OfType(
                histogram("sluice.job.wait", "From being due to starting", tags),
                histogram("sluice.job.run", "From an attempt's start to its end", tags),
                endings);
    }

    private Timer histogram(String name, String description, Tags tags) {
        return Timer.builder(name)
                .description(description)
                .tags(tags)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
