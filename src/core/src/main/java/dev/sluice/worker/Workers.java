package dev.sluice.worker;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.ClaimState;
import dev.sluice.engine.command.RecordWorkers;
import dev.sluice.engine.command.RecordWorkers.Sighting;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.QueueScope;
import dev.sluice.service.Chore;
import dev.sluice.service.Queues;
import dev.sluice.service.Reader;
import dev.sluice.service.request.Paging;
import dev.sluice.service.view.Page;
import dev.sluice.store.JobTable;
import dev.sluice.store.StoredWorker;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Who is working. Calls are noted in memory and stored once a second, so that a claim pays nothing for it. */
public final class Workers implements Chore {
    /** How long after its last call a worker without jobs counts as serving, is listed, and is kept. */
    public static final Duration SERVES_FOR = Duration.ofSeconds(20);

    private static final Duration LISTED_FOR = Duration.ofMinutes(5);
    private static final Duration KEPT_FOR = Duration.ofHours(1);

    /** A poll that waits counts as a call this often. */
    private static final int SECONDS_BETWEEN_ROLL_CALLS = 10;

    private final Map<String, Sighting> unstored = new ConcurrentHashMap<>();
    private final Map<Poll, String> waiting = new ConcurrentHashMap<>();
    private final AtomicLong seconds = new AtomicLong();
    private final Reader reader;
    private final Engine engine;
    private final Environment environment;

    public Workers(Reader reader, Engine engine, Environment environment) {
        this.environment = environment;
        this.reader = reader;
        this.engine = engine;
    }

    /** Newest first; with a type, only those that ask for it. */
    public CompletableFuture<Page<WorkerView>> list(
            Caller caller, @Nullable String type, Paging paging, QueueScope scope) {
        waiting.forEach(this::note);
        return store(caller, List.of())
                .thenCompose(done -> reader.answer(caller, Arrays.asList("workers", type, paging, scope), tables -> {
                    Map<String, Long> running = running(tables, scope);
                    List<Map.Entry<String, StoredWorker>> listed = present(tables, running, LISTED_FOR).stream()
                            .filter(worker -> worker.getValue().seq() < paging.before()
                                    && (type == null
                                            || worker.getValue().types().contains(type))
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

    /** For each type that has no handler here, and each queue that has jobs of it; mostly with none unserved. Dead letters need no worker. */
    public CompletableFuture<List<Unserved>> unserved(Caller caller, QueueScope scope) {
        return reader.read(caller, tables -> {
            List<Unserved> unserved = new ArrayList<>();
            Serving serving = new Serving(tables);
            tables.counts()
                    .all()
                    .forEach((queue, byType) -> byType.forEach((type, jobs) -> {
                        if (!environment.isBuiltIn(type) && scope.allows(queue)) {
                            boolean wait = jobs.queued() > 0
                                    && !serving.serves(type, queue)
                                    && !serving.areDeadLetters(type, queue);
                            unserved.add(new Unserved(
                                    type, queue, wait ? jobs.queued() : 0, wait && serving.servesAny(type, scope)));
                        }
                    }));
            unserved.sort(Comparator.comparing(Unserved::type).thenComparing(Unserved::queue));
            return unserved;
        });
    }

    /**
     * Queued jobs that no worker asks for.
     *
     * @param servedElsewhere whether a worker asks for their type in another queue
     */
    public record Unserved(String type, String queue, long jobs, boolean servedElsewhere) {}

    /** Notes a worker for as long as its poll waits. */
    void saw(Poll poll, String worker) {
        note(poll, worker);
        waiting.put(poll, worker);
        poll.whenDone(() -> waiting.remove(poll));
    }

    int waitingPolls() {
        return waiting.size();
    }

    void sawBusy(ClaimState claim) {
        if (claim.worker() != null) {
            unstored.putIfAbsent(claim.worker(), Sighting.BUSY);
        }
    }

    /** What workers ask for, within one read. It reads them only if it is asked. */
    static final class Serving {
        private final Tables tables;
        private @Nullable Map<String, Set<QueueScope>> ofCalling;
        private @Nullable Map<String, Set<QueueScope>> ofAll;
        private @Nullable Set<String> ofDeadLetters;

        Serving(Tables tables) {
            this.tables = tables;
        }

        private boolean areDeadLetters(String type, String queue) {
            if (!type.equals(MessageJobs.TYPE)) {
                return false;
            }
            if (ofDeadLetters == null) {
                ofDeadLetters = Queues.ofDeadLetters(tables.queues().all().values());
            }
            return ofDeadLetters.contains(queue);
        }

        private boolean servesAny(String type, QueueScope visible) {
            if (ofAll == null) {
                ofAll = scopesByType(tables, running(tables, QueueScope.ALL));
            }
            return ofAll.getOrDefault(type, Set.of()).stream()
                    .map(QueueScope::names)
                    .anyMatch(queues -> queues == null || queues.stream().anyMatch(visible::allows));
        }

        /** To count the running jobs costs more, and is seldom needed: a worker that has jobs keeps calling. */
        boolean serves(String type, String queue) {
            if (ofCalling == null) {
                ofCalling = scopesByType(tables, Map.of());
            }
            if (ofCalling.getOrDefault(type, Set.of()).stream().anyMatch(scope -> scope.allows(queue))) {
                return true;
            }
            if (ofAll == null) {
                ofAll = scopesByType(tables, running(tables, QueueScope.ALL));
            }
            return ofAll.getOrDefault(type, Set.of()).stream().anyMatch(scope -> scope.allows(queue));
        }
    }

    @Override
    public CompletableFuture<?> round(Runnable stepped) {
        long second = seconds.incrementAndGet();
        if (second % SECONDS_BETWEEN_ROLL_CALLS == 0) {
            waiting.forEach(this::note);
        }
        return second % 60 == 0
                ? reader.read(Caller.OWN, Workers::gone).thenCompose(gone -> store(Caller.OWN, gone))
                : store(Caller.OWN, List.of());
    }

    private void note(Poll poll, String worker) {
        unstored.merge(worker, new Sighting(poll.request().types(), poll.queues()), Sighting::and);
    }

    private CompletableFuture<Void> store(Caller caller, List<String> gone) {
        Map<String, Sighting> seen = new HashMap<>();
        unstored.keySet()
                .forEach(name ->
                        Optional.ofNullable(unstored.remove(name)).ifPresent(sighting -> seen.put(name, sighting)));
        return seen.isEmpty() && gone.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : engine.run(caller, new RecordWorkers(seen, gone)).thenAccept(done -> {});
    }

    private static Map<String, Set<QueueScope>> scopesByType(Tables tables, Map<String, Long> running) {
        Map<String, Set<QueueScope>> scopes = new HashMap<>();
        present(tables, running, SERVES_FOR)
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

    static List<Map.Entry<String, StoredWorker>> present(Tables tables, Map<String, Long> running, Duration within) {
        Instant since = tables.now().minus(within);
        return tables.workers().all().entrySet().stream()
                .filter(worker -> running.containsKey(worker.getKey())
                        || worker.getValue().lastSeenAt().isAfter(since))
                .toList();
    }

    static Map<String, Long> running(Tables tables, QueueScope scope) {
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
