package dev.sluice.queue.lane;

import dev.sluice.engine.state.Environment;
import dev.sluice.job.Counts;
import dev.sluice.job.Lane;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.Refusal;
import dev.sluice.job.Task;
import dev.sluice.queue.observe.Observers;
import dev.sluice.settings.Settings;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The queue of lambdas. They cannot be stored, so they wait here, bounded by the default {@code capacity}, {@code
 * whenFull} and {@code maxWait}. The lock guards the collections; a caller's futures are completed outside it.
 */
@Singleton
public class Tasks {
    /** Their {@code queue} label in metrics. No real queue can have this name. */
    public static final String QUEUE = "(lambdas)";

    private final Set<Lambda<?>> waitingForRoom = new LinkedHashSet<>();
    private final Map<Lane, Set<Lambda<?>>> queued = new EnumMap<>(Lane.class);
    private final Set<Lambda<?>> unfinished = new HashSet<>();
    private boolean closed;
    /** Spares the lock to a service that has no lambdas. */
    private volatile boolean used;

    private final QueueLimits limits;
    private final int maxProducers;
    private final Slots slots;
    private final Handover handover;
    private final Observers observers;

    @Inject
    Tasks(Environment environment, Settings settings, Slots slots, Handover handover, Observers observers) {
        this(environment.defaults(), settings.producers().maxCount(), slots, handover, observers);
    }

    Tasks(QueueLimits limits, int maxProducers, Slots slots, Handover handover, Observers observers) {
        this.limits = limits;
        this.maxProducers = maxProducers;
        this.slots = slots;
        this.handover = handover;
        this.observers = observers;
        slots.onFree(this::startWhatFits);
    }

    public <T> Task<T> enqueue(Lane lane, Duration timeout, Task.Body<T> body) {
        used = true;
        Lambda<T> lambda = new Lambda<>(lane, timeout, body, this, observers);
        Optional<Refusal> refusal = line(lambda);
        refusal.ifPresent(lambda::refuse);
        startWhatFits();
        if (refusal.isEmpty() && isWaitingForRoom(lambda)) {
            lambda.unlessAdmittedWithin(limits.patience(), () -> {
                if (leaveLine(lambda)) {
                    lambda.refuse(full());
                }
            });
        }
        return lambda;
    }

    public synchronized Counts counts() {
        int waiting = queued.values().stream().mapToInt(Set::size).sum();
        return new Counts(0, waiting, unfinished.size() - waiting, 0, 0, 0, 0);
    }

    /** Takes no more. What was accepted still runs. */
    public void close() {
        List<Lambda<?>> turnedAway;
        synchronized (this) {
            closed = true;
            turnedAway = List.copyOf(waitingForRoom);
            waitingForRoom.clear();
        }
        turnedAway.forEach(lambda -> lambda.refuse(Refusal.draining()));
    }

    /** Fails those that have not started. */
    public void abandonQueued(String reason) {
        List<Lambda<?>> left = new ArrayList<>();
        synchronized (this) {
            queued.values().forEach(left::addAll);
            queued.clear();
            left.forEach(unfinished::remove);
        }
        left.forEach(lambda -> lambda.abandon(reason));
    }

    /** Admits the producers that fit, and hands over the lambdas that have a slot. */
    public void startWhatFits() {
        if (!used) {
            return;
        }
        List<Lambda<?>> admitted = new ArrayList<>();
        List<Lambda<?>> starting = new ArrayList<>();
        synchronized (this) {
            while (!waitingForRoom.isEmpty() && unfinished.size() < limits.capacity()) {
                Lambda<?> first = removeFirst(waitingForRoom);
                unfinished.add(first);
                queued.computeIfAbsent(first.lane(), absent -> new LinkedHashSet<>())
                        .add(first);
                admitted.add(first);
            }
            queued.forEach((lane, line) -> {
                while (!line.isEmpty() && slots.reserveForTask(lane)) {
                    starting.add(removeFirst(line));
                }
            });
        }
        admitted.forEach(Lambda::admit);
        handover.put(starting);
    }

    /** Gives up the lambda's place, wherever it is. */
    void remove(Lambda<?> lambda) {
        synchronized (this) {
            waitingForRoom.remove(lambda);
            queued.values().forEach(line -> line.remove(lambda));
            unfinished.remove(lambda);
        }
        startWhatFits();
    }

    private synchronized Optional<Refusal> line(Lambda<?> lambda) {
        if (closed) {
            return Optional.of(Refusal.draining());
        }
        long beyondCapacity = (long) unfinished.size() + waitingForRoom.size() - limits.capacity();
        if (beyondCapacity >= (limits.patience().isZero() ? 0 : maxProducers)) {
            return Optional.of(full());
        }
        waitingForRoom.add(lambda);
        return Optional.empty();
    }

    private synchronized boolean isWaitingForRoom(Lambda<?> lambda) {
        return waitingForRoom.contains(lambda);
    }

    private synchronized boolean leaveLine(Lambda<?> lambda) {
        return waitingForRoom.remove(lambda);
    }

    private Refusal full() {
        return Refusal.full("there are " + limits.capacity() + " unfinished lambdas, which is sluice.queue.capacity");
    }

    private static Lambda<?> removeFirst(Set<Lambda<?>> line) {
        Lambda<?> first = line.iterator().next();
        line.remove(first);
        return first;
    }
}
