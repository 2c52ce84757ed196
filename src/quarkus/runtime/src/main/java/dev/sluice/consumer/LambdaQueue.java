package dev.sluice.consumer;

import dev.sluice.core.Core;
import dev.sluice.job.Counts;
import dev.sluice.job.Lane;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.Refusal;
import dev.sluice.job.Task;
import dev.sluice.service.Observers;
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
import java.util.function.Consumer;

/**
 * The queue of lambdas. They cannot be stored, so they wait here, bounded by the default {@code capacity}, {@code
 * whenFull} and {@code maxWait}. The lock guards the collections; a caller's futures are completed outside it.
 */
@Singleton
public class LambdaQueue {
    /** Their {@code queue} label in metrics. No real queue can have this name. */
    public static final String QUEUE = "(lambdas)";

    private final Set<LambdaExecution<?>> waitingForRoom = new LinkedHashSet<>();
    private final Map<Lane, Set<LambdaExecution<?>>> queued = new EnumMap<>(Lane.class);
    private final Set<LambdaExecution<?>> unfinished = new HashSet<>();
    private boolean closed;
    /** Spares the lock to a service that has no lambdas. */
    private volatile boolean used;

    private final QueueLimits limits;
    private final int maxProducers;
    private final Slots slots;
    private final Lanes lanes;
    private final Consumer<List<? extends Execution>> consumer;
    private final Observers observers;

    @Inject
    LambdaQueue(Core core, ConsumerLimits limits, Slots slots, Lanes lanes, QueueConsumer consumer) {
        this(core.environment.defaults(), limits.producers(), slots, lanes, consumer::put, core.observers);
    }

    LambdaQueue(
            QueueLimits limits,
            int maxProducers,
            Slots slots,
            Lanes lanes,
            Consumer<List<? extends Execution>> consumer,
            Observers observers) {
        this.limits = limits;
        this.maxProducers = maxProducers;
        this.slots = slots;
        this.lanes = lanes;
        this.consumer = consumer;
        this.observers = observers;
        slots.onFree(this::startWhatFits);
    }

    public <T> Task<T> enqueue(Lane lane, Duration timeout, Task.Body<T> body) {
        used = true;
        LambdaExecution<T> lambda = new LambdaExecution<>(lanes, lane, timeout, body, this, observers);
        Optional<Refusal> refusal = join(lambda);
        refusal.ifPresent(lambda::refuse);
        startWhatFits();
        if (refusal.isEmpty() && isWaitingForRoom(lambda)) {
            lambda.unlessAdmittedWithin(limits.patience(), () -> {
                if (stopWaiting(lambda)) {
                    lambda.refuse(full());
                }
            });
        }
        return lambda;
    }

    public synchronized Counts counts() {
        int waiting = queued.values().stream().mapToInt(Set::size).sum();
        return new Counts(0, waiting, unfinished.size() - waiting, 0, 0, 0, 0, 0);
    }

    /** Takes no more. What was accepted still runs. */
    void close() {
        List<LambdaExecution<?>> turnedAway;
        synchronized (this) {
            closed = true;
            turnedAway = List.copyOf(waitingForRoom);
            waitingForRoom.clear();
        }
        turnedAway.forEach(lambda -> lambda.refuse(Refusal.draining()));
    }

    /** Fails those that have not started. */
    void abandonQueued(String reason) {
        List<LambdaExecution<?>> left = new ArrayList<>();
        synchronized (this) {
            queued.values().forEach(left::addAll);
            queued.clear();
            left.forEach(unfinished::remove);
        }
        left.forEach(lambda -> lambda.abandon(reason));
    }

    /** Admits the producers that fit, and hands over the lambdas that have a slot. */
    private void startWhatFits() {
        if (!used) {
            return;
        }
        List<LambdaExecution<?>> admitted = new ArrayList<>();
        List<LambdaExecution<?>> starting = new ArrayList<>();
        synchronized (this) {
            while (!waitingForRoom.isEmpty() && unfinished.size() < limits.capacity()) {
                LambdaExecution<?> first = removeFirst(waitingForRoom);
                unfinished.add(first);
                queued.computeIfAbsent(first.lane, absent -> new LinkedHashSet<>())
                        .add(first);
                admitted.add(first);
            }
            queued.forEach((lane, waiting) -> {
                while (!waiting.isEmpty() && slots.reserveForLambda(lane)) {
                    starting.add(removeFirst(waiting));
                }
            });
        }
        admitted.forEach(LambdaExecution::admit);
        consumer.accept(starting);
    }

    /** Gives up the lambda's place, wherever it is. */
    void remove(LambdaExecution<?> lambda) {
        synchronized (this) {
            waitingForRoom.remove(lambda);
            queued.values().forEach(waiting -> waiting.remove(lambda));
            unfinished.remove(lambda);
        }
        startWhatFits();
    }

    private synchronized Optional<Refusal> join(LambdaExecution<?> lambda) {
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

    private synchronized boolean isWaitingForRoom(LambdaExecution<?> lambda) {
        return waitingForRoom.contains(lambda);
    }

    private synchronized boolean stopWaiting(LambdaExecution<?> lambda) {
        return waitingForRoom.remove(lambda);
    }

    private Refusal full() {
        return Refusal.full("there are " + limits.capacity() + " unfinished lambdas, which is sluice.queue.capacity");
    }

    private static LambdaExecution<?> removeFirst(Set<LambdaExecution<?>> waiting) {
        LambdaExecution<?> first = waiting.iterator().next();
        waiting.remove(first);
        return first;
    }
}
