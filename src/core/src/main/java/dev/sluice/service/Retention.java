package dev.sluice.service;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.Sweep;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.State;
import dev.sluice.store.Finished;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Forgets the jobs that are past their retention. It takes the queues in turns, and a few jobs at a time. */
public final class Retention implements Chore {
    private static final int QUEUES_AT_ONCE = 500;
    private static final int BATCHES_AT_ONCE = 100;

    /** Ends that lie in the future are rare, so they are not looked for in every pass over the queues. */
    private static final int PASSES_A_LOOK_AHEAD = 4;

    private static final Duration SURELY_AHEAD = Duration.ofSeconds(10);

    private final ClockWatch clock = new ClockWatch();
    private final AtomicLong passes = new AtomicLong();
    private final Reader reader;
    private final Engine engine;
    private final Duration keepSucceeded;
    private final Duration keepFailed;

    /** The queues that have yet to have their turn. One sweep runs at a time. */
    private final Queue<String> turns = new ConcurrentLinkedQueue<>();

    /** The times are for the queues that have none of their own. */
    public Retention(Reader reader, Engine engine, Duration keepSucceeded, Duration keepFailed) {
        this.reader = reader;
        this.engine = engine;
        this.keepSucceeded = keepSucceeded;
        this.keepFailed = keepFailed;
    }

    @Override
    public CompletableFuture<?> round(Runnable stepped) {
        return reader.read(Caller.OWN, this::nextQueues)
                .thenCompose(queues -> Futures.repeat(() -> {
                    stepped.run();
                    return forgetSome(queues);
                }));
    }

    private Set<String> nextQueues(Tables tables) {
        if (turns.isEmpty()) {
            Set<String> all = new HashSet<>(tables.counts().all().keySet());
            all.addAll(tables.queues().names(Limits.QUEUES));
            all.add(StoredQueue.DEFAULT.name());
            turns.addAll(all);
            passes.incrementAndGet();
        }
        return Stream.generate(turns::poll)
                .takeWhile(Objects::nonNull)
                .limit(QUEUES_AT_ONCE)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** Narrows the queues to those that had something to forget, and says whether to go on with them. */
    private CompletableFuture<Boolean> forgetSome(Set<String> queues) {
        return reader.read(Caller.OWN, tables -> expired(tables, queues)).thenCompose(sweep -> {
            boolean narrowed = queues.retainAll(sweep.locks());
            return queues.isEmpty()
                    ? CompletableFuture.completedFuture(false)
                    : engine.submit(sweep)
                            .thenApply(
                                    more -> narrowed || more || sweep.batches().size() >= BATCHES_AT_ONCE);
        });
    }

    private Sweep expired(Tables tables, Set<String> queues) {
        Map<String, StoredQueue> rows = tables.queues().find(queues).await();
        Map<String, Duration> succeeded = new HashMap<>();
        Map<String, Duration> failed = new HashMap<>();
        for (String queue : queues) {
            QueueOptions.Retention own = requireNonNullElse(
                    rows.getOrDefault(queue, StoredQueue.DEFAULT).options().retention(),
                    new QueueOptions.Retention(null, null));
            succeeded.put(queue, requireNonNullElse(own.succeeded(), keepSucceeded));
            failed.put(queue, requireNonNullElse(own.failed(), keepFailed));
        }
        // After the first query, so that a read which has stalled since it took the time counts as a setback.
        clock.see(tables.now(), System.nanoTime());
        int each = Math.max(1, Sweep.AT_ONCE / queues.size());
        List<Finished> jobs = new ArrayList<>();
        List<Finished> batches = new ArrayList<>();
        for (State state : List.of(State.SUCCEEDED, State.CANCELLED, State.FAILED)) {
            boolean success = state == State.SUCCEEDED;
            Map<String, Instant> before = new HashMap<>();
            Map<String, Instant> after = new HashMap<>();
            (success ? succeeded : failed).forEach((queue, kept) -> {
                before.put(queue, tables.now().minus(kept));
                // What seems to end in the future ended before the clock went back.
                if (passes.get() % PASSES_A_LOOK_AHEAD == 0 && clock.steadyFor().compareTo(kept) > 0) {
                    after.put(queue, tables.now().plus(SURELY_AHEAD));
                }
            });
            jobs.addAll(tables.jobs().finishedBefore(state, before, each));
            jobs.addAll(tables.jobs().finishedAfter(state, after, each));
            if (state != State.CANCELLED) {
                batches.addAll(tables.batches().finishedBefore(success, before, Math.min(each, BATCHES_AT_ONCE)));
                batches.addAll(tables.batches().finishedAfter(success, after, Math.min(each, BATCHES_AT_ONCE)));
            }
        }
        return new Sweep(jobs, batches);
    }
}
