package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.job.Batch;
import dev.sluice.job.Conclusion;
import dev.sluice.job.Counts;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.Signal;
import dev.sluice.job.State;
import dev.sluice.job.StepEntry;
import dev.sluice.job.StepLog;
import dev.sluice.store.IdempotencyRecord;
import dev.sluice.store.LineId;
import dev.sluice.store.Locks;
import dev.sluice.store.StoredKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Whatever the store counts equals its rows, and no row changes without its queue's lock. */
final class CountChecks {
    private CountChecks() {}

    static void check(Snapshot store) {
        Map<String, Map<String, Counts>> queues = new HashMap<>();
        Map<StoredKey.Id, Counts> keys = new HashMap<>();
        Map<LineId, Long> lines = new HashMap<>();
        Map<String, Counts> batches = new HashMap<>();
        for (Job job : store.jobs().values()) {
            checkLog(store, job);
            Counts one = Counts.NONE.plus(job.state(), 1);
            String queue = job.spec().queue();
            queues.computeIfAbsent(queue, absent -> new HashMap<>())
                    .merge(job.spec().type(), one, Counts::plus);
            if (!job.state().isFinal()) {
                keys.merge(StoredKey.Id.of(job.spec()), one, Counts::plus);
                require(
                        queue.equals("default") || store.queues().containsKey(queue),
                        "an unfinished job has a queue",
                        job);
            }
            if (job.state() == State.QUEUED) {
                lines.merge(LineId.of(job.spec()), 1L, Long::sum);
            }
            if (job.batch() != null) {
                batches.merge(job.batch(), one, Counts::plus);
                Batch batch = store.batches().get(Ids.seq(job.batch()));
                require(batch != null && batch.queues().contains(queue), "a batch knows its members' queues", job);
            }
        }
        require(queues.equals(store.counts()), "a queue's counts equal its rows", List.of(queues, store.counts()));
        for (StoredKey key : store.keys().values()) {
            require(
                    key.counts().equals(Objects.requireNonNullElse(keys.remove(key.id()), Counts.NONE)),
                    "a key's counts equal its rows",
                    key);
            for (StoredKey.Line line : key.lines()) {
                require(
                        Objects.equals(lines.remove(new LineId(key.id(), line.type(), line.priority())), line.queued()),
                        "a line's count equals its rows",
                        key);
            }
        }
        require(keys.isEmpty() && lines.isEmpty(), "each job has its key and its line", List.of(keys, lines));
        for (Batch batch : store.batches().values()) {
            require(
                    batch.counts().equals(batches.getOrDefault(batch.id(), Counts.NONE)),
                    "a batch's counts equal its rows",
                    batch);
            require(batch.isFinished() == (batch.counts().unfinished() == 0), "a batch ends with its members", batch);
            long wentWrong = store.where(job ->
                            batch.id().equals(job.batch()) && Conclusion.of(job).isSetback())
                    .size();
            require(batch.setbacks() >= wentWrong, "a batch with a failure has not succeeded", batch);
        }
        require(
                store.inputs().keySet().equals(store.jobs().keySet())
                        && store.jobs().keySet().containsAll(store.results().keySet())
                        && store.jobs().keySet().containsAll(store.checkpoints().keySet())
                        && store.jobs().keySet().containsAll(store.withHistory())
                        && store.steps().keySet().stream()
                                .allMatch(id -> store.jobs().containsKey(id.job()))
                        && store.signals().keySet().stream()
                                .allMatch(id -> store.jobs().containsKey(id.job())),
                "a job's parts come and go with it",
                store);
        for (IdempotencyRecord used : store.idempotency().values()) {
            long made = Ids.seq(used.target());
            require(
                    store.jobs().containsKey(made) || store.batches().containsKey(made),
                    "an idempotency key goes with what it made",
                    used);
        }
    }

    private static void checkLog(Snapshot store, Job job) {
        StepLog log = job.steps();
        if (log.equals(StepLog.NONE)
                && store.steps().isEmpty()
                && store.signals().isEmpty()) {
            return;
        }
        List<StepEntry> entries = store.entriesOf(job);
        List<Signal> signals = store.signalsOf(job.seq());
        require(
                log.entries() == entries.size()
                        && log.bytes()
                                == entries.stream().mapToLong(StepEntry::bytes).sum()
                        && log.children()
                                == entries.stream()
                                        .filter(entry -> entry.child() != null)
                                        .count()
                        && log.unread() == signals.size()
                        && entries.stream().allMatch(entry -> entry.number() <= log.last())
                        && signals.stream().allMatch(signal -> signal.id().number() <= log.last()),
                "a job's log equals its rows",
                List.of(job, entries, signals));
    }

    static void checkLocks(Change change, Locks locks) {
        if (locks.names() == null) {
            return;
        }
        Set<String> written = new HashSet<>();
        changed(change, Snapshot::jobs, (seq, job) -> written.add(job.spec().queue()));
        change.written()
                .forEach(entry -> written.add(
                        change.after().jobs().get(entry.id().job()).spec().queue()));
        changed(change, Snapshot::batches, (seq, batch) -> written.addAll(batch.queues()));
        changed(change, Snapshot::queues, (name, queue) -> written.add(name));
        changed(change, Snapshot::counts, (name, counts) -> written.add(name));
        changed(change, Snapshot::keys, (id, key) -> written.add(id.queue()));
        changed(change, Snapshot::schedules, (name, schedule) -> written.add(Locks.SCHEDULES));
        require(locks.names().containsAll(written), "a queue is written under its lock", List.of(written, locks));
    }

    private static <K, V> void changed(Change change, Function<Snapshot, Map<K, V>> table, BiConsumer<K, V> action) {
        Map<K, V> gone = new HashMap<>(table.apply(change.before()));
        table.apply(change.after()).forEach((key, value) -> {
            if (!value.equals(gone.remove(key))) {
                action.accept(key, value);
            }
        });
        gone.forEach(action);
    }
}
