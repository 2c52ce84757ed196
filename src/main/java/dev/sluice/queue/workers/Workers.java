package dev.sluice.queue.workers;

import dev.sluice.engine.claim.Poll;
import dev.sluice.engine.command.RecordWorkers;
import dev.sluice.engine.command.RecordWorkers.Sighting;
import dev.sluice.engine.command.Standing;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Messages;
import dev.sluice.job.QueueScope;
import dev.sluice.queue.Chore;
import dev.sluice.queue.Commands;
import dev.sluice.queue.Queues;
import dev.sluice.queue.Reader;
import dev.sluice.queue.request.Paging;
import dev.sluice.queue.view.Page;
import dev.sluice.store.JobTable;
import dev.sluice.store.StoredWorker;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Who is working. Calls are noted in memory and stored once a second, so that a claim pays nothing for it. */
@Singleton
public class Workers implements Chore {
    /** How long after its last call a worker without jobs counts as serving, is listed, and is kept. */
    private static final Duration SERVES_FOR = Duration.ofSeconds(20);

    private static final Duration LISTED_FOR = Duration.ofMinutes(5);
    private static final Duration KEPT_FOR = Duration.ofHours(1);

    /** A poll that waits counts as a call this often. */
    private static final int SECONDS_BETWEEN_ROLL_CALLS = 10;

    private final Map<String, Sighting> unstored = new ConcurrentHashMap<>();
    private final Map<Poll, String> waiting = new ConcurrentHashMap<>();
    private final AtomicLong seconds = new AtomicLong();
    private final Reader reader;
    private final Commands commands;

    Workers(Reader reader, Commands commands) {
        this.reader = reader;
        this.commands = commands;
    }

    /** Newest first. */
    public Uni<Page<WorkerView>> list(Paging paging, QueueScope scope) {
        waiting.forEach(this::note);
        return store(List.of())
                .chain(() -> reader.answer(List.of("workers", paging, scope), tables -> {
                    Map<String, Long> running = running(tables, scope);
                    List<Map.Entry<String, StoredWorker>> listed = present(tables, running, LISTED_FOR).stream()
                            .filter(worker -> worker.getValue().seq() < paging.before()
                                    && !queues(worker.getValue(), scope).equals(Optional.of(List.of())))
                            .sorted(Comparator.comparingLong(
                                    worker -> -worker.getValue().seq()))
                            .toList();
                    return paging.page(
                            listed,
                            worker -> worker.getValue().seq(),
                            worker -> new WorkerView(
                                    worker.getKey(),
                                    worker.getValue().types(),
                                    queues(worker.getValue(), scope).orElse(null),
                                    running.getOrDefault(worker.getKey(), 0L),
                                    worker.getValue().lastSeenAt()));
                }));
    }

    /** For each declared type that has jobs, how many are queued where no worker asks for them. Dead letters need none. */
    public Uni<Map<String, Long>> unserved(QueueScope scope) {
        return reader.read(tables -> {
            Map<String, Long> unserved = new TreeMap<>();
            Serving serving = new Serving(tables);
            tables.counts()
                    .all()
                    .forEach((queue, kinds) -> kinds.forEach((kind, jobs) -> {
                        if (JobSpec.isWorkers(kind.pool()) && scope.allows(queue)) {
                            unserved.merge(
                                    kind.type(),
                                    jobs.queued() == 0
                                                    || serving.serves(kind.type(), queue)
                                                    || serving.areDeadLetters(kind.type(), queue)
                                            ? 0
                                            : jobs.queued(),
                                    Long::sum);
                        }
                    }));
            return unserved;
        });
    }

    /** Notes the worker of a poll, for as long as that waits. */
    public void saw(Poll poll) {
        saw(poll, poll.request().worker());
    }

    /** As {@link #saw(Poll)}, under another name than its claims have. */
    @SuppressWarnings("FutureReturnValueIgnored") // It only tidies up.
    public void saw(Poll poll, String worker) {
        note(poll, worker);
        waiting.put(poll, worker);
        poll.answer().whenComplete((jobs, failure) -> waiting.remove(poll));
    }

    void sawBusy(Standing claim) {
        if (claim.worker() != null) {
            unstored.putIfAbsent(claim.worker(), Sighting.BUSY);
        }
    }

    /** What workers ask for, within one read. It reads them only if it is asked. */
    static final class Serving {
        private final Tables tables;
        private @Nullable Map<String, Set<QueueScope>> scopes;
        private @Nullable Set<String> ofDeadLetters;

        Serving(Tables tables) {
            this.tables = tables;
        }

        private boolean areDeadLetters(String type, String queue) {
            if (!type.equals(Messages.TYPE)) {
                return false;
            }
            if (ofDeadLetters == null) {
                ofDeadLetters = Queues.ofDeadLetters(tables.queues().all().values());
            }
            return ofDeadLetters.contains(queue);
        }

        boolean serves(String type, String queue) {
            if (scopes == null) {
                scopes = scopesByType(tables);
            }
            return scopes.getOrDefault(type, Set.of()).stream().anyMatch(scope -> scope.allows(queue));
        }
    }

    @Override
    public Multi<?> round() {
        long second = seconds.incrementAndGet();
        if (second % SECONDS_BETWEEN_ROLL_CALLS == 0) {
            waiting.forEach(this::note);
        }
        Uni<List<String>> gone =
                second % 60 == 0 ? reader.read(Workers::gone) : Uni.createFrom().item(List.of());
        return gone.chain(this::store).toMulti();
    }

    private void note(Poll poll, String worker) {
        unstored.merge(worker, new Sighting(poll.request().types(), poll.queues()), Sighting::and);
    }

    private Uni<Void> store(List<String> gone) {
        Map<String, Sighting> seen = new HashMap<>();
        unstored.keySet()
                .forEach(name ->
                        Optional.ofNullable(unstored.remove(name)).ifPresent(sighting -> seen.put(name, sighting)));
        return seen.isEmpty() && gone.isEmpty()
                ? Uni.createFrom().voidItem()
                : commands.run(new RecordWorkers(seen, gone)).replaceWithVoid();
    }

    private static Map<String, Set<QueueScope>> scopesByType(Tables tables) {
        Map<String, Set<QueueScope>> scopes = new HashMap<>();
        present(tables, running(tables, QueueScope.ALL), SERVES_FOR)
                .forEach(worker -> worker.getValue()
                        .types()
                        .forEach(type -> scopes.computeIfAbsent(type, absent -> new HashSet<>())
                                .add(worker.getValue().queues())));
        return scopes;
    }

    private static List<String> gone(Tables tables) {
        Set<String> gone = new HashSet<>(tables.workers().all().keySet());
        if (!gone.isEmpty()) {
            present(tables, running(tables, QueueScope.ALL), KEPT_FOR).forEach(worker -> gone.remove(worker.getKey()));
        }
        return List.copyOf(gone);
    }

    private static List<Map.Entry<String, StoredWorker>> present(
            Tables tables, Map<String, Long> running, Duration within) {
        Instant since = tables.now().minus(within);
        return tables.workers().all().entrySet().stream()
                .filter(worker -> running.containsKey(worker.getKey())
                        || worker.getValue().lastSeenAt().isAfter(since))
                .toList();
    }

    private static Map<String, Long> running(Tables tables, QueueScope scope) {
        return tables.jobs().runningByWorker().stream()
                .filter(running -> scope.allows(running.queue()))
                .collect(Collectors.toMap(JobTable.Running::worker, JobTable.Running::jobs, Long::sum));
    }

    /** Those of its queues that the caller may see; empty if it takes from all. */
    private static Optional<List<String>> queues(StoredWorker worker, QueueScope scope) {
        return Optional.ofNullable(worker.queues().names())
                .map(names -> names.stream().filter(scope::allows).sorted().toList());
    }
}
