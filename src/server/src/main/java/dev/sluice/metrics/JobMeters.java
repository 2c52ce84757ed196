package dev.sluice.metrics;

import static dev.sluice.metrics.Family.Type.COUNTER;
import static dev.sluice.metrics.Family.Type.GAUGE;
import static dev.sluice.metrics.Family.Type.HISTOGRAM;

import dev.sluice.consumer.LambdaQueue;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.service.QueueObserver;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts and times what this replica's jobs do. */
@Singleton
@SuppressWarnings("EnumOrdinal") // An index into arrays that never leave the process.
class JobMeters implements QueueObserver, Family.Source {
    /** Queues times types would be millions. Past this, a queue's further types share one name that no type can have. */
    private static final int MOST_KINDS = 2 * Limits.QUEUES;

    private static final String OTHER = "(other)";

    private record Kind(String queue, String type) {}

    private record OfKind(String queue, String type, Histogram waited, Histogram ran, AtomicLongArray endings) {}

    private record Refused(String queue, Refusal.Reason reason) {}

    private final Map<String, AtomicLong> accepted = new ConcurrentHashMap<>();
    private final Map<Refused, AtomicLong> refused = new ConcurrentHashMap<>();
    private final Map<Kind, OfKind> kinds = new ConcurrentHashMap<>();

    // Guarded by this.
    private Set<String> missing = new HashSet<>();

    /**
     * Keeps series for the queues that exist. One that starts at 0 lets a rate see its first job. A queue must be missing
     * twice to lose its series, since it may have been made after the list was read.
     */
    synchronized void follow(Set<String> queues) {
        for (String queue : queues) {
            counter(accepted, queue);
            counter(refused, new Refused(queue, Refusal.Reason.FULL));
        }
        Set<String> gone = missing;
        missing = Stream.concat(
                        accepted.keySet().stream(), kinds.keySet().stream().map(Kind::queue))
                .filter(queue -> !queues.contains(queue) && !queue.equals(LambdaQueue.QUEUE))
                .collect(Collectors.toCollection(HashSet::new));
        gone.retainAll(missing);
        if (!gone.isEmpty()) {
            accepted.keySet().removeAll(gone);
            refused.keySet().removeIf(each -> gone.contains(each.queue()));
            kinds.keySet().removeIf(each -> gone.contains(each.queue()));
            missing.removeAll(gone);
        }
    }

    @Override
    public void accepted(String queue) {
        counter(accepted, queue).incrementAndGet();
    }

    @Override
    public void refused(String queue, Refusal.Reason reason) {
        counter(refused, new Refused(queue, reason)).incrementAndGet();
    }

    @Override
    public void started(String queue, String type, Duration waited) {
        of(queue, type).waited().record(waited);
    }

    @Override
    public void ended(String queue, String type, Ending ending, Duration ran) {
        OfKind meters = of(queue, type);
        meters.ran().record(ran);
        meters.endings().incrementAndGet(ending.ordinal());
    }

    @Override
    public List<Family<?>> families() {
        Stream<Family<?>> counters = Stream.of(
                new Family<>(
                        "sluice_jobs_accepted",
                        COUNTER,
                        "Jobs that were stored",
                        accepted.entrySet(),
                        (row, out) -> out.add("_total", row.getValue().doubleValue(), "queue", row.getKey())),
                new Family<>(
                        "sluice_jobs_refused",
                        COUNTER,
                        "Submits that found no room",
                        refused.entrySet(),
                        JobMeters::writeRefused),
                new Family<>(
                        "sluice_attempts", COUNTER, "Attempts that ended", kinds.values(), JobMeters::writeEndings));
        return Stream.of(
                        counters,
                        histogram("sluice_job_wait_seconds", "From being due to starting", OfKind::waited),
                        histogram("sluice_job_run_seconds", "From an attempt's start to its end", OfKind::ran))
                .flatMap(some -> some)
                .toList();
    }

    private Stream<Family<?>> histogram(String name, String help, Function<OfKind, Histogram> which) {
        return Stream.of(
                new Family<>(
                        name,
                        HISTOGRAM,
                        help,
                        kinds.values(),
                        (row, out) -> which.apply(row).write(out, row.queue(), row.type())),
                new Family<>(
                        name + "_max",
                        GAUGE,
                        help,
                        kinds.values(),
                        (row, out) ->
                                out.add("", which.apply(row).recentMax(), "queue", row.queue(), "type", row.type())));
    }

    private static void writeRefused(Map.Entry<Refused, AtomicLong> row, Family.Samples out) {
        Refused where = row.getKey();
        out.add("_total", row.getValue().doubleValue(), "queue", where.queue(), "reason", label(where.reason()));
    }

    private static void writeEndings(OfKind row, Family.Samples out) {
        for (Ending ending : Ending.values()) {
            double count = (double) row.endings().get(ending.ordinal());
            out.add("_total", count, "outcome", label(ending), "queue", row.queue(), "type", row.type());
        }
    }

    private OfKind of(String queue, String type) {
        OfKind known = kinds.get(new Kind(queue, type));
        return known != null
                ? known
                : kinds.computeIfAbsent(
                        new Kind(queue, kinds.size() < MOST_KINDS ? type : OTHER),
                        kind -> new OfKind(
                                queue,
                                kind.type(),
                                new Histogram(),
                                new Histogram(),
                                new AtomicLongArray(Ending.values().length)));
    }

    private static <K> AtomicLong counter(Map<K, AtomicLong> counters, K key) {
        return counters.computeIfAbsent(key, absent -> new AtomicLong());
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
