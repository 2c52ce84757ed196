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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Forgets the jobs that are past their retention. It takes the queues in turns, and a few jobs at a time. */
@Singleton
class Retention implements Chore {
    private static final int QUEUES_AT_ONCE = 500;
    private static final int BATCHES_AT_ONCE = 100;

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
        Map<String, Instant> succeeded = new HashMap<>();
        Map<String, Instant> failed = new HashMap<>();
        for (String queue : queues) {
            QueueOptions.Retention own = requireNonNullElse(
                    rows.getOrDefault(queue, StoredQueue.DEFAULT).options().retention(),
                    new QueueOptions.Retention(null, null));
            succeeded.put(queue, tables.now().minus(requireNonNullElse(own.succeeded(), defaults.succeeded())));
            failed.put(queue, tables.now().minus(requireNonNullElse(own.failed(), defaults.failed())));
        }
        int each = Math.max(1, Sweep.AT_ONCE / queues.size());
        List<Finished> jobs = new ArrayList<>(tables.jobs().finishedBefore(State.SUCCEEDED, succeeded, each));
        jobs.addAll(tables.jobs().finishedBefore(State.CANCELLED, failed, each));
        jobs.addAll(tables.jobs().finishedBefore(State.FAILED, failed, each));
        List<Finished> batches =
                new ArrayList<>(tables.batches().finishedBefore(true, succeeded, Math.min(each, BATCHES_AT_ONCE)));
        batches.addAll(tables.batches().finishedBefore(false, failed, Math.min(each, BATCHES_AT_ONCE)));
        return new Sweep(jobs, batches);
    }
}
