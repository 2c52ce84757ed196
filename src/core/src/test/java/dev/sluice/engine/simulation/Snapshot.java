package dev.sluice.engine.simulation;

import dev.sluice.engine.Replica;
import dev.sluice.job.Batch;
import dev.sluice.job.Claim;
import dev.sluice.job.Counts;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.QueueOptions.Order;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Signal;
import dev.sluice.job.State;
import dev.sluice.job.StepEntry;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.AttemptTable;
import dev.sluice.store.IdempotencyRecord;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.Tables;
import dev.sluice.store.TurnFloors;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** All that the store holds after one commit. */
record Snapshot(
        Map<Long, Job> jobs,
        Map<Long, Batch> batches,
        Map<String, StoredQueue> queues,
        Map<String, Map<String, Counts>> counts,
        Map<StoredKey.Id, StoredKey> keys,
        Map<Long, RawJson> inputs,
        Map<Long, RawJson> results,
        Map<Long, RawJson> checkpoints,
        Map<String, IdempotencyRecord> idempotency,
        Map<String, StoredSchedule> schedules,
        Set<Long> withHistory,
        Map<StepEntry.Id, StepEntry> steps,
        Map<Signal.Id, Signal> signals) {

    static Snapshot of(Tables tables) {
        Map<Long, RawJson> inputs = new HashMap<>();
        tables.payloads().all().forEach((job, payload) -> inputs.put(job, payload.input()));
        Map<Long, Job> jobs = tables.jobs().all();
        jobs.replaceAll((seq, job) -> tables.attempts().complete(job));
        return new Snapshot(
                jobs,
                tables.batches().all(),
                tables.queues().all(),
                tables.counts().all(),
                tables.keys().all(),
                inputs,
                tables.results().all(),
                tables.checkpoints().all(),
                tables.idempotency().all(),
                tables.schedules().all(),
                tables.attempts().all().keySet().stream()
                        .map(AttemptTable.Id::job)
                        .collect(Collectors.toSet()),
                tables.steps().all(),
                tables.signals().all());
    }

    /** Without the keys and their floors, which any commit that meets them brings up to date with the clock. */
    Snapshot withoutKeys() {
        Map<String, StoredQueue> bare = new HashMap<>(queues);
        bare.replaceAll((name, queue) -> queue.withFloors(TurnFloors.NONE));
        return new Snapshot(
                jobs,
                batches,
                bare,
                counts,
                Map.of(),
                inputs,
                results,
                checkpoints,
                idempotency,
                schedules,
                withHistory,
                steps,
                signals);
    }

    QueueSettings settings(String queue) {
        return queues.getOrDefault(queue, StoredQueue.DEFAULT).settings(Replica.DEFAULTS);
    }

    StoredKey.Control control(StoredKey.Id key) {
        return keys.containsKey(key) ? keys.get(key).control() : StoredKey.Control.NONE;
    }

    Order order(StoredKey.Id key) {
        return key.key().endsWith(JobSpec.CALLBACKS)
                ? Order.NONE
                : settings(key.queue()).options().order();
    }

    int concurrency(StoredKey.Id key) {
        return Objects.requireNonNullElse(
                control(key).limits().concurrency(),
                settings(key.queue()).limits().keyConcurrency());
    }

    /** Null if it has none. */
    Integer capacity(StoredKey.Id key) {
        Integer own = control(key).limits().capacity();
        return own != null ? own : settings(key.queue()).limits().keyCapacity();
    }

    Double rate(StoredKey.Id key) {
        Double own = control(key).limits().rate();
        return own != null ? own : settings(key.queue()).options().keyRate();
    }

    List<Job> where(Predicate<Job> test) {
        return jobs.values().stream().filter(test).toList();
    }

    /** Oldest first, so that a choice among them replays on every store. */
    List<Job> inOrder(Predicate<Job> test) {
        return jobs.values().stream()
                .filter(test)
                .sorted(Comparator.comparingLong(Job::seq))
                .toList();
    }

    /** Null if there is none, or no id. */
    Job job(String id) {
        return id == null ? null : jobs.get(Ids.seq(id));
    }

    /** A function that has stored a step is never cut off for its age. */
    boolean hasExpired(Job job, Instant now) {
        Instant expiry = job.spec().options().expiresAt();
        return expiry != null && !expiry.isAfter(now) && entriesOf(job).isEmpty();
    }

    boolean holds(Claim claim) {
        Job job = job(claim.job());
        return job != null && job.state() == State.RUNNING && job.claim().equals(claim);
    }

    /** The ordered keys of a parent and of the unfinished jobs above it. What waits in those may be waiting for its child. */
    Set<StoredKey.Id> keysHeldBy(Job parent) {
        Set<Job> above = new HashSet<>(Set.of(parent));
        for (int before = 0; before < above.size(); ) {
            before = above.size();
            above.addAll(
                    where(job -> !job.state().isFinal() && above.stream().anyMatch(child -> child.isChildOf(job))));
        }
        return above.stream()
                .filter(job -> job.spec().key() != null)
                .map(job -> StoredKey.Id.of(job.spec()))
                .filter(key -> order(key) != Order.NONE)
                .collect(Collectors.toSet());
    }

    /** Oldest first. */
    List<StepEntry> entriesOf(Job job) {
        return steps.values().stream()
                .filter(entry -> entry.id().job() == job.seq())
                .sorted(Comparator.comparingLong(StepEntry::number))
                .toList();
    }

    /** Oldest first. */
    List<Signal> signalsOf(long job) {
        return signals.values().stream()
                .filter(signal -> signal.id().job() == job)
                .sorted(Comparator.comparingLong(signal -> signal.id().number()))
                .toList();
    }

    List<Job> ofQueue(String queue, Predicate<State> state) {
        return where(job -> state.test(job.state()) && job.spec().queue().equals(queue));
    }

    List<Job> ofKey(StoredKey.Id key, Predicate<State> state) {
        return where(
                job -> state.test(job.state()) && StoredKey.Id.of(job.spec()).equals(key));
    }

    /** The key's job that an order puts first among those that wait. */
    Optional<Job> firstWaiting(StoredKey.Id key) {
        return ofKey(key, state -> state == State.QUEUED || state == State.SCHEDULED || state == State.SUSPENDED)
                .stream()
                .min(Comparator.comparingLong(Job::seq));
    }
}
