package dev.sluice.service;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Listener;
import dev.sluice.engine.rule.KeyRules;
import dev.sluice.engine.state.Effects;
import dev.sluice.engine.state.Environment;
import dev.sluice.engine.state.Fullness;
import dev.sluice.engine.state.NoRoom.Place;
import dev.sluice.job.Counts;
import dev.sluice.job.QueueSettings;
import dev.sluice.service.view.QueueView;
import dev.sluice.store.StoredKey;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** Makes known what fills a queue or a key, in the log and on the pages, since a producer's 429 may reach no operator. */
public final class FullPlaces implements Listener {
    private static final Logger LOG = Logger.getLogger(FullPlaces.class);
    private static final int REMEMBERED = 16;
    private static final int EXPLAINED = 5;
    private static final long REMEMBERED_NANOS = Duration.ofMinutes(10).toNanos();

    /** What leaves a place no room for so many jobs, and what to do. */
    public record Cause(Place place, int wanted, String text) {}

    private record Lack(int wanted, long atNanos) {}

    private final LogLimit log = new LogLimit();
    private final Reader reader;
    private final Environment environment;

    // Guarded by this. The latest is last.
    private final Map<Place, Lack> lacks = new LinkedHashMap<>(REMEMBERED, 1, true);

    public FullPlaces(Reader reader, Environment environment) {
        this.reader = reader;
        this.environment = environment;
    }

    @Override
    public void committed(Effects effects, Instant now) {
        effects.full.forEach((place, full) -> {
            remember(place, full.wanted());
            // A queue's keys share one line, so that they crowd out no other queue's.
            if (log.allows(place.key() == null ? place.queue() : place.queue() + "/")) {
                LOG.warnf("New jobs wait or are refused, since %s", full.getMessage());
            }
        });
    }

    /** Explains the first few of these queues that are full, of these keys, and of the queues' places that lately lacked room and still do. */
    public CompletableFuture<List<Cause>> among(Caller caller, List<QueueView> queues, List<Place> fullKeys) {
        Map<Place, Integer> wanted = new LinkedHashMap<>();
        queues.stream()
                .filter(QueueView::isFull)
                .limit(EXPLAINED)
                .forEach(queue -> wanted.put(new Place(queue.name(), null), 1));
        fullKeys.stream().limit(EXPLAINED).forEach(key -> wanted.put(key, 1));
        lately().forEach((place, lack) -> {
            if (queues.stream().anyMatch(queue -> queue.name().equals(place.queue()))) {
                wanted.putIfAbsent(place, lack.wanted());
            }
        });
        return wanted.isEmpty()
                ? CompletableFuture.completedFuture(List.of())
                : reader.read(
                        caller,
                        tables -> wanted.entrySet().stream()
                                .flatMap(place -> cause(tables, place.getKey(), place.getValue()).stream())
                                .limit(EXPLAINED)
                                .toList());
    }

    private synchronized void remember(Place place, int wanted) {
        lacks.put(place, new Lack(wanted, System.nanoTime()));
        if (lacks.size() > REMEMBERED) {
            lacks.remove(lacks.keySet().iterator().next());
        }
    }

    private synchronized Map<Place, Lack> lately() {
        lacks.values().removeIf(lack -> System.nanoTime() - lack.atNanos() > REMEMBERED_NANOS);
        return new LinkedHashMap<>(lacks);
    }

    private Optional<Cause> cause(Tables tables, Place place, int wanted) {
        return Queues.find(tables, place.queue())
                .flatMap(row -> explain(tables, place, row.settings(environment.defaults()), wanted))
                .map(text -> new Cause(place, wanted, text));
    }

    /** Empty if so many jobs would fit now. */
    private Optional<String> explain(Tables tables, Place place, QueueSettings queue, int wanted) {
        Map<String, Counts> byType = tables.counts().get(place.queue()).orElse(Map.of());
        String key = place.key();
        if (key == null) {
            return queue.room(Counts.sum(byType.values())) < wanted
                    ? Optional.of(new Fullness(environment).ofQueue(place.queue(), queue, byType, wanted))
                    : Optional.empty();
        }
        return tables.keys().get(new StoredKey.Id(place.queue(), key)).flatMap(row -> {
            KeyRules rules = new KeyRules(queue, key, row.control());
            Map<String, Long> queuedByType = row.lines().stream()
                    .collect(Collectors.toMap(StoredKey.Line::type, StoredKey.Line::queued, Long::sum));
            return Optional.ofNullable(rules.capacity())
                    .filter(capacity -> row.counts().active() + wanted > capacity)
                    .map(capacity -> new Fullness(environment)
                            .ofKey(place.queue(), rules, row.counts(), queuedByType, byType, wanted));
        });
    }
}
