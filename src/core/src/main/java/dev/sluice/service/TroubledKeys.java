package dev.sluice.service;

import static dev.sluice.job.Refusal.Reason.NOT_FOUND;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.sluice.engine.Caller;
import dev.sluice.engine.rule.KeyRules;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.JobSpec;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueScope;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.service.request.Paging;
import dev.sluice.service.view.KeyView;
import dev.sluice.service.view.Page;
import dev.sluice.store.JobFilter;
import dev.sluice.store.KeyTable;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the keys that start or accept no jobs. It asks the store, so every replica finds the same. */
public final class TroubledKeys {
    private static final int AT_ONCE = Paging.MAX_LIMIT;

    /** How a key stands, the worst first. */
    public enum Standing {
        DAMAGED,
        /** By a failed job, under strict order. */
        STOPPED,
        BREAKER_OPEN,
        FULL,
        PAUSED,
        WELL;

        static Standing of(QueueSettings queue, StoredKey key) {
            KeyRules rules = Keys.rules(queue, key);
            if (key.control().damage() != null) {
                return DAMAGED;
            } else if (rules.isPaused() && key.control().failedJob() != null) {
                return STOPPED;
            } else if (rules.isBreakerOpen()) {
                return BREAKER_OPEN;
            } else if (isFull(queue, key)) {
                return FULL;
            }
            return rules.isPaused() ? PAUSED : WELL;
        }
    }

    /** A key with its worst trouble. */
    public record Found(String queue, Standing standing, String key) {
        private static final Comparator<Found> ORDER =
                Comparator.comparing(Found::standing).thenComparing(Found::key);

        private String cursor() {
            return standing + "." + Keys.cursorOf(key);
        }

        private static Found at(String queue, String cursor) {
            String[] parts = cursor.split("[.]", 2);
            return Arrays.stream(Standing.values())
                    .filter(standing -> parts.length == 2 && standing.name().equals(parts[0]))
                    .map(standing -> new Found(queue, standing, Keys.keyOf(parts[1])))
                    .findAny()
                    .orElseThrow(() -> Refusal.invalid("cursor must be the value of next in an earlier page"));
        }
    }

    /** A key on its queue's page. It stays stopped when its failed job is deleted. */
    public record Listed(KeyView view, boolean full, boolean failedJobIsKept) {}

    private final Reader reader;
    private final QueueLimits defaults;

    public TroubledKeys(Reader reader, Environment environment) {
        this.reader = reader;
        defaults = environment.defaults();
    }

    /** Those of these queues, the worst first. */
    public CompletableFuture<List<Found>> within(Caller caller, QueueScope scope) {
        return reader.read(caller, tables -> troubled(tables, Queues.rows(tables, scope)));
    }

    /** A queue's troubled keys, the worst first, and then its others that have unfinished jobs or settings. */
    public CompletableFuture<Page<Listed>> list(Caller caller, String queue, @Nullable String cursor, int limit) {
        return reader.read(caller, tables -> {
            StoredQueue row = Queues.row(tables, queue, NOT_FOUND);
            QueueSettings settings = row.settings(defaults);
            Found after = cursor == null ? new Found(queue, Standing.DAMAGED, "") : Found.at(queue, cursor);
            boolean pastTroubles = after.standing() == Standing.WELL;
            List<StoredKey.Id> worst = (pastTroubles ? List.<Found>of() : troubled(tables, List.of(row)))
                    .stream()
                            .filter(found -> Found.ORDER.compare(found, after) > 0)
                            .limit(limit + 1L)
                            .map(found -> new StoredKey.Id(queue, found.key()))
                            .toList();
            Map<StoredKey.Id, StoredKey> rows = tables.keys().find(worst).await();
            List<StoredKey> keys = Stream.concat(
                            worst.stream().map(id -> requireNonNull(rows.get(id))),
                            Keys.inUse(tables, settings, queue, pastTroubles ? after.key() : JobSpec.KEYLESS)
                                    .filter(key -> Standing.of(settings, key) == Standing.WELL))
                    .limit(limit + 1L)
                    .toList();
            return new Page<>(
                    listed(tables, settings, keys.stream().limit(limit).toList()),
                    keys.size() > limit ? found(settings, keys.get(limit - 1)).cursor() : null);
        });
    }

    /** Empty if the queue has neither a job with this key, finished or not, nor anything stored about it. */
    public CompletableFuture<Optional<Listed>> find(Caller caller, String queue, String key) {
        return reader.read(caller, tables -> {
            QueueSettings settings = Queues.row(tables, queue, NOT_FOUND).settings(defaults);
            StoredKey.Id id = Keys.id(queue, key);
            return tables.keys()
                    .get(id)
                    .or(() ->
                            tables
                                    .jobs()
                                    .newest(new JobFilter(queue, null, null, key, null), Long.MAX_VALUE, 1)
                                    .stream()
                                    .map(job -> StoredKey.idle(id))
                                    .findAny())
                    .map(row -> listed(tables, settings, List.of(row)).get(0));
        });
    }

    private List<Found> troubled(Tables tables, Collection<StoredQueue> rows) {
        Map<String, QueueSettings> queues =
                rows.stream().collect(toMap(StoredQueue::name, row -> row.settings(defaults)));
        List<Found> troubled = new ArrayList<>();
        Map<String, String> after = queues.keySet().stream().collect(toMap(name -> name, name -> JobSpec.KEYLESS));
        while (!after.isEmpty()) {
            List<KeyTable.Search> searches = after.entrySet().stream()
                    .map(queue -> new KeyTable.Search(
                            queue.getKey(),
                            queue.getValue(),
                            requireNonNullElse(
                                    requireNonNull(queues.get(queue.getKey()))
                                            .limits()
                                            .keyCapacity(),
                                    Integer.MAX_VALUE)))
                    .toList();
            after.clear();
            Map<String, Integer> read = new HashMap<>();
            for (StoredKey key : tables.keys().suspects(searches, AT_ONCE)) {
                Found found = found(requireNonNull(queues.get(key.id().queue())), key);
                if (found.standing() != Standing.WELL) {
                    troubled.add(found);
                }
                if (read.merge(found.queue(), 1, Integer::sum) == AT_ONCE) {
                    after.put(found.queue(), found.key());
                }
            }
        }
        troubled.sort(Found.ORDER);
        return troubled;
    }

    private static Found found(QueueSettings queue, StoredKey key) {
        return new Found(key.id().queue(), Standing.of(queue, key), key.id().key());
    }

    private static List<Listed> listed(Tables tables, QueueSettings queue, List<StoredKey> keys) {
        List<KeyView> views = Keys.views(tables, queue, keys);
        return IntStream.range(0, keys.size())
                .mapToObj(i -> new Listed(
                        views.get(i),
                        isFull(queue, keys.get(i)),
                        Optional.ofNullable(views.get(i).failedJob())
                                .flatMap(tables.jobs()::byId)
                                .isPresent()))
                .toList();
    }

    private static boolean isFull(QueueSettings queue, StoredKey key) {
        Integer capacity = Keys.rules(queue, key).capacity();
        return capacity != null && key.counts().active() >= capacity;
    }
}
