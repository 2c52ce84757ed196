package dev.sluice.store.memory;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.job.StepLog;
import dev.sluice.store.Asked;
import dev.sluice.store.Backlog;
import dev.sluice.store.LineId;
import dev.sluice.store.QueueType;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

record MemoryBacklog(MemoryJobs jobs, MemoryKeys keys, Tables tables) implements Backlog {

    @Override
    public Asked<List<ReadyLine>> ready(Map<QueueType, Slice<Map<Integer, Long>>> wanted) {
        return each(
                wanted,
                (type, floors) -> Index.lazily(keys.byReadyLine
                                .range(type.queue(), type.type())
                                .entrySet())
                        .map(entry -> new ReadyLine(
                                new LineId(entry.getValue().id(), type.type(), -(Integer)
                                        entry.getKey().get(2)),
                                (Long) entry.getKey().get(3)))
                        .filter(line ->
                                line.turn() >= floors.getOrDefault(line.id().priority(), 0L)));
    }

    @Override
    public Asked<List<Head>> heads(Map<LineId, Slice<Position>> wanted) {
        return each(
                wanted,
                (line, floor) -> jobs.byLine.stream(
                                line.key().queue(), line.key().key(), line.type(), line.priority())
                        .filter(job -> Position.of(job).compareTo(floor) >= 0)
                        .map(job -> new Head(job, null)));
    }

    @Override
    public Asked<List<Job>> oldest(Map<StoredKey.Id, Slice<Long>> wanted, State state) {
        return each(
                wanted,
                (key, floor) -> jobs.byKey.stream(key.queue(), key.key(), state).filter(job -> job.seq() >= floor));
    }

    @Override
    public Asked<List<Job>> named(Collection<Unique> names) {
        return answer(names.stream()
                .flatMap(unique -> jobs.byUnique.stream(unique.queue(), unique.name(), false))
                .toList());
    }

    @Override
    public Asked<List<Job>> unsuccessful(Collection<Unique> names) {
        return answer(names.stream()
                .flatMap(unique -> jobs.byUnique
                        .downFrom(Long.MAX_VALUE, unique.queue(), unique.name(), true)
                        .limit(UNSUCCESSFUL))
                .toList());
    }

    @Override
    public Asked<List<QueueType>> startable() {
        Set<QueueType> types = new LinkedHashSet<>();
        tables.counts()
                .all()
                .forEach((queue, byType) -> byType.keySet().forEach(type -> types.add(new QueueType(queue, type))));
        return answer(types.stream()
                .filter(type ->
                        !keys.byReadyLine.range(type.queue(), type.type()).isEmpty())
                .filter(type -> tables.queues()
                        .get(type.queue())
                        .filter(StoredQueue::paused)
                        .isEmpty())
                .toList());
    }

    @Override
    public Asked<Optional<Instant>> nextWake() {
        return answer(Stream.concat(
                        jobs.byWake.stream().limit(1).map(job -> requireNonNull(job.wakeAt())),
                        keys.byWake.stream().limit(1).map(key -> requireNonNull(key.wakeAt())))
                .min(Comparator.naturalOrder()));
    }

    @Override
    public Asked<List<Job>> dueJobs(Instant now, int limit) {
        return answer(jobs.byWake.stream()
                .takeWhile(job -> !now.isBefore(requireNonNull(job.wakeAt())))
                .limit(limit)
                .toList());
    }

    @Override
    public Asked<List<StoredKey>> dueKeys(Instant now, int limit) {
        return answer(keys.byWake.stream()
                .takeWhile(key -> !now.isBefore(requireNonNull(key.wakeAt())))
                .limit(limit)
                .toList());
    }

    @Override
    public Map<String, Instant> waitingSince(Collection<String> queues) {
        return queues.stream()
                .flatMap(queue -> jobs.byWait.stream(queue).limit(1))
                .collect(Collectors.toMap(job -> job.spec().queue(), Job::waitingSince));
    }

    @Override
    public Map<String, Instant> waitingInOrderSince(Collection<String> queues) {
        return queues.stream()
                .flatMap(queue -> jobs.byWait.stream(queue)
                        .filter(job -> !isBehindDurableFunction(job))
                        .limit(1))
                .collect(Collectors.toMap(job -> job.spec().queue(), Job::waitingSince));
    }

    private boolean isBehindDurableFunction(Job job) {
        return Stream.of(State.RUNNING, State.SUSPENDED)
                .flatMap(state ->
                        jobs.byKey.stream(job.spec().queue(), job.spec().keyOrNone(), state))
                .anyMatch(other -> other.seq() < job.seq() && !other.steps().equals(StepLog.NONE));
    }

    /** It has no dead entries to skip, but heeds the floors as the other stores do, so that a wrong one shows in the simulation. */
    private static <K, F, T> Asked<List<T>> each(Map<K, Slice<F>> wanted, BiFunction<K, F, Stream<T>> range) {
        List<T> found = new ArrayList<>();
        wanted.forEach((key, slice) ->
                range.apply(key, slice.floor()).limit(slice.limit()).forEach(found::add));
        return answer(found);
    }

    private static <T> Asked<T> answer(T value) {
        return () -> value;
    }
}
