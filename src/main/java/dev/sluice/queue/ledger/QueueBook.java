package dev.sluice.queue.ledger;

import static dev.sluice.queue.request.Submissions.DEFAULT_QUEUE;

import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.Refusal;
import dev.sluice.store.Kind;
import dev.sluice.store.QueueTable;
import dev.sluice.store.StoredQueue;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The queues with their counts, as they stand at this point of one transaction or read. */
public final class QueueBook {
    private static final int NAMES_IN_A_MESSAGE = 50;

    private final QueueTable table;
    private final QueueLimits defaults;
    private final Map<String, StoredQueue> queues = new TreeMap<>();
    private final Map<Kind, Counts> kinds;
    private final Map<Kind, Counts> changedKinds = new HashMap<>();
    private final Map<String, Counts> totals = new HashMap<>();
    private final Map<String, KeyLoads> keys = new HashMap<>();
    private boolean queueChanged;

    public QueueBook(QueueTable table, QueueLimits defaults) {
        this.table = table;
        this.defaults = defaults;
        queues.put(DEFAULT_QUEUE, new StoredQueue(0, DEFAULT_QUEUE, null, false, 0));
        table.all().forEach(queue -> queues.put(queue.name(), queue));
        kinds = new HashMap<>(table.counts());
        kinds.forEach((kind, counts) -> totals.merge(kind.queue(), counts, Counts::plus));
    }

    public Collection<StoredQueue> all() {
        return queues.values();
    }

    public Optional<StoredQueue> find(String name) {
        return Optional.ofNullable(queues.get(name));
    }

    /** The queue that a request names; if there is none, a refusal for this reason that lists those there are. */
    public StoredQueue named(String name, Refusal.Reason otherwise) {
        StoredQueue queue = queues.get(name);
        if (queue == null) {
            List<String> known =
                    queues.keySet().stream().limit(NAMES_IN_A_MESSAGE).toList();
            throw new Refusal(
                    otherwise,
                    "unknown queue \"" + name + "\"; the known ones are " + String.join(", ", known)
                            + (known.size() < queues.size() ? " and more" : "")
                            + ". PUT /v1/queues/{name} creates one");
        }
        return queue;
    }

    public QueueLimits limits(StoredQueue queue) {
        return queue.limitsOr(defaults);
    }

    public Counts counts(String queue) {
        return totals.getOrDefault(queue, Counts.NONE);
    }

    public Map<Kind, Counts> countsByKind() {
        return kinds;
    }

    public KeyLoads keys(String queue) {
        return keys.computeIfAbsent(queue, absent -> new KeyLoads(table, queue));
    }

    public StoredQueue save(StoredQueue queue) {
        queues.put(queue.name(), queue);
        table.save(queue);
        queueChanged = true;
        return queue;
    }

    public void delete(String name) {
        queues.remove(name);
        table.delete(name);
        queueChanged = true;
    }

    /** Adds a job, in its present state, to every count that it belongs to; or with -1 takes it out. */
    void count(Job job, int delta) {
        JobSpec spec = job.spec();
        Kind kind = Kind.of(spec);
        Counts counts = kinds.getOrDefault(kind, Counts.NONE).plus(job.state(), delta);
        kinds.put(kind, counts);
        changedKinds.put(kind, counts);
        totals.put(spec.queue(), counts(spec.queue()).plus(job.state(), delta));
        if (spec.key() != null && !job.state().isFinal()) {
            keys(spec.queue()).count(spec.key(), job.state(), delta);
        }
    }

    /** Writes out the counts, and says whether anything changed. */
    boolean flush() {
        table.saveCounts(changedKinds);
        keys.values().forEach(KeyLoads::flush);
        return queueChanged || !changedKinds.isEmpty();
    }
}
