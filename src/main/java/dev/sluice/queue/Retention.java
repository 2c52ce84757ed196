package dev.sluice.queue;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.command.Sweep;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.State;
import dev.sluice.settings.Settings;
import dev.sluice.store.Finished;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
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
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Forgets the jobs that are past their retention. It takes the queues in turns, and a few jobs at a time. */
@Singleton
class Retention implements Chore {
    private static final int QUEUES_AT_ONCE = 500;
    private static final int BATCHES_AT_ONCE = 100;

    /** Ends that lie in the future are rare, so they are not looked for in every pass over the queues. */
    private static final int PASSES_A_LOOK_AHEAD = 4;

    private static final Duration SURELY_AHEAD = Duration.ofSeconds(10);

    private final ClockWatch clock = new ClockWatch();
    private final AtomicLong passes = new AtomicLong();
    private final Reader reader;
    private final Commands commands;
    private final Settings.Retention defaults;

    /** The queues that have yet to have their turn. One sweep runs at a time. */
    private final Queue<String> turns = new ConcurrentLinkedQueue<>();

    Retention(Reader reader, Commands commands, Settings settings) {
        this.reader = reader;
        this.commands = commands;
        defaults = settings.retention();
    }

    @Override
    public Multi<?> round() {
        return reader.read(this::nextQueues)
                .onItem()
                .transformToMulti(queues -> Uni.createFrom()
                        .deferred(() -> forgetSome(queues))
                        .repeat()
                        .whilst(more -> more));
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
    private Uni<Boolean> forgetSome(Set<String> queues) {
        return reader.read(tables -> expired(tables, queues)).chain(sweep -> {
            boolean narrowed = queues.retainAll(sweep.locks());
            return queues.isEmpty()
                    ? Uni.createFrom().item(false)
                    : commands.run(sweep)
                            .map(more -> narrowed || more || sweep.batches().size() >= BATCHES_AT_ONCE);
        });
    }

    private Sweep expired(Tables tables, Set<String> queues) {
        Map<String, StoredQueue> rows = tables.queues().find(queues).get();
        Map<String, Duration> succeeded = new HashMap<>();
        Map<String, Duration> failed = new HashMap<>();
        for (String queue : queues) {
            QueueOptions.Retention own = requireNonNullElse(
                    rows.getOrDefault(queue, StoredQueue.DEFAULT).options().retention(),
                    new QueueOptions.Retention(null, null));
            succeeded.put(queue, requireNonNullElse(own.succeeded(), defaults.succeeded()));
            failed.put(queue, requireNonNullElse(own.failed(), defaults.failed()));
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
