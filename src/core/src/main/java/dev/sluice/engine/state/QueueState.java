package dev.sluice.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.rule.Gate;
import dev.sluice.engine.rule.Rate;
import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.store.Backlog;
import dev.sluice.store.StoredCounts;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.TurnFloors;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One queue in one commit: its row, its counts, and those of its keys that have been touched. */
public final class QueueState {
    private final Commit commit;
    private final String name;
    private final Map<String, StoredCounts> storedCounts;
    private final Map<String, Counts> byType;
    private final Map<String, List<Transition>> transitions = new HashMap<>();
    private final Map<String, KeyState> keys = new LinkedHashMap<>();

    private @Nullable StoredQueue row;
    private QueueSettings settings;

    /** The sum of {@link #byType}, once it is asked for. */
    private @Nullable Counts counts;

    private boolean countsChanged;
    private boolean keysChanged;
    private TurnFloors floors;

    QueueState(Commit commit, String name, @Nullable StoredQueue stored, Map<String, StoredCounts> storedCounts) {
        this.commit = commit;
        this.name = name;
        this.storedCounts = storedCounts;
        byType = StoredCounts.of(storedCounts);
        row = StoredQueue.orDefault(name, stored);
        settings = requireNonNullElse(row, StoredQueue.DEFAULT).settings(commit.environment.defaults());
        floors = row == null ? TurnFloors.NONE : row.floors();
    }

    public String name() {
        return name;
    }

    public boolean exists() {
        return row != null;
    }

    /** Its row; if there is none, a refusal for this reason that lists the queues there are. */
    public StoredQueue require(Refusal.Reason otherwise) {
        if (row == null) {
            throw Unknown.queue(commit.stored(), name, otherwise);
        }
        return row;
    }

    public QueueSettings settings() {
        return settings;
    }

    public Counts counts() {
        if (counts == null) {
            counts = Counts.sum(byType.values());
        }
        return counts;
    }

    Map<String, Counts> byType() {
        return byType;
    }

    public Map<String, Long> queuedByType() {
        Map<String, Long> queued = new TreeMap<>();
        byType.forEach((type, jobs) -> {
            if (jobs.queued() > 0) {
                queued.put(type, jobs.queued());
            }
        });
        return queued;
    }

    public Gate gate() {
        return Gate.ofQueue(settings, counts().running(), row == null ? 0 : row.nextStartNanos(), commit.now());
    }

    public KeyState key(String key) {
        KeyState state = keys.get(key);
        if (state == null) {
            StoredKey.Id id = new StoredKey.Id(name, key);
            state = new KeyState(commit, this, id, commit.rows.keys.get(id));
            keys.put(key, state);
        }
        return state;
    }

    public Collection<KeyState> touchedKeys() {
        return keys.values();
    }

    /** Asks for so many of a type's first ready lines. */
    public Backlog.Slice<Map<Integer, Long>> readyLines(String type, int limit) {
        return new Backlog.Slice<>(floors.of(type), limit);
    }

    /** Takes the answer: those lines in order, and whether they are all. */
    public void foundReady(String type, List<Backlog.ReadyLine> first, boolean whole) {
        floors = floors.raised(type, first, whole, commit.nextTurn());
        first.forEach(line -> key(line.id().key().key()).foundReady(line));
    }

    /** A key's row is being written, or deleted for null. */
    void keyChanged(@Nullable StoredKey key) {
        keysChanged = true;
        for (Backlog.ReadyLine line : key == null ? List.<Backlog.ReadyLine>of() : key.readyLines()) {
            floors = floors.admitting(line);
        }
    }

    public void save(StoredQueue changed) {
        QueueLimits before = settings.limits();
        row = changed;
        settings = changed.settings(commit.environment.defaults());
        if (!settings.limits().equals(before)) {
            commit.effects.resized.add(name);
        }
        commit.rows.queues.put(name, changed);
        commit.effects.changedQueues.add(name);
    }

    /** Has every key judged by the new settings, a few at a time. */
    public void wakeKeys() {
        commit.flushed().keys().wakeAll(name, commit.now());
        commit.effects.wakeBy(commit.now());
    }

    /** It has no unfinished jobs. */
    public void delete() {
        row = null;
        commit.effects.resized.add(name);
        // A later command of this commit may have had a key read, and must not find it if the queue is made again.
        commit.rows.keys.known().stream()
                .filter(id -> id.queue().equals(name))
                .forEach(id -> key(id.key()).forget());
        commit.rows.queues.put(name, null);
        commit.flushed().keys().deleteAll(name);
        commit.effects.changedQueues.add(name);
    }

    void started() {
        Double rate = settings.limits().rate();
        if (rate != null && row != null) {
            save(row.withNextStart(
                    Rate.of(rate, row.nextStartNanos(), commit.now()).after(1).next()));
        }
    }

    /** Since when spawns have found no room in it, and none of its jobs has ended. */
    Instant fullSince() {
        StoredQueue stored = require(Refusal.Reason.INVALID);
        if (stored.fullSince() == null) {
            save(stored.withFullSince(commit.now()));
        }
        return requireNonNullElse(stored.fullSince(), commit.now());
    }

    /** Keeps every count in step with a job that comes, changes or goes. */
    void moved(@Nullable Job before, @Nullable Job after) {
        if (before != null) {
            count(before, -1);
        }
        if (after != null) {
            count(after, 1);
            if (after.state().isFinal() && row != null && row.fullSince() != null) {
                save(row.withFullSince(null));
            }
            if (before != null && after.state().isFinal() != before.state().isFinal()) {
                KeyState key = key(after.spec().keyOrNone());
                key.control(key.rules().afterMove(after));
            }
        }
        if (!countsChanged) {
            countsChanged = true;
            commit.effects.changedQueues.add(name);
        }
    }

    /** Tells the listeners and the figures of a move that has changed a job's state. */
    void note(Transition transition) {
        commit.effects.transitions.add(transition);
        transitions
                .computeIfAbsent(transition.after().spec().type(), absent -> new ArrayList<>())
                .add(transition);
    }

    void close() {
        keys.values().forEach(KeyState::close);
        // Floors that only rise are not worth a write of their own.
        if (keysChanged && row != null && !floors.equals(row.floors())) {
            commit.rows.queues.put(name, row.withFloors(floors));
        }
        if (countsChanged) {
            Map<String, StoredCounts> rows = new HashMap<>();
            byType.forEach((type, jobs) -> {
                StoredCounts before = storedCounts.getOrDefault(type, StoredCounts.NONE);
                commit.minutes
                        .next(name, type, before.with(jobs), transitions.getOrDefault(type, List.of()))
                        .ifPresent(after -> rows.put(type, after));
            });
            commit.rows.counts.put(name, rows.isEmpty() ? null : Map.copyOf(rows));
        }
    }

    private void count(Job job, int delta) {
        String type = job.spec().type();
        byType.put(type, byType.getOrDefault(type, Counts.NONE).plus(job.state(), delta));
        counts = null;
        if (!job.state().isFinal()) {
            key(job.spec().keyOrNone()).count(job, delta);
        }
    }
}
