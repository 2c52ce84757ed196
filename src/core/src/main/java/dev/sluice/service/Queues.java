package dev.sluice.service;

import static dev.sluice.job.Refusal.Reason.NOT_FOUND;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.DeleteQueue;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.PauseQueue;
import dev.sluice.engine.state.Environment;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Counts;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.MessageProfile;
import dev.sluice.job.Names;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueScope;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.service.request.Paging;
import dev.sluice.service.request.QueueRequest;
import dev.sluice.service.view.Page;
import dev.sluice.service.view.QueueView;
import dev.sluice.store.JobFilter;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The named queues: their settings, their counts, and what can be done with one as a whole. */
public final class Queues {
    private final Reader reader;
    private final Engine engine;
    private final BulkActions bulk;
    private final QueueLimits defaults;

    private volatile BiFunction<String, @Nullable MessageProfile, @Nullable MessageProfile> profiles =
            (queue, kept) -> kept;

    public Queues(Reader reader, Engine engine, BulkActions bulk, Environment environment) {
        this.reader = reader;
        this.engine = engine;
        this.bulk = bulk;
        defaults = environment.defaults();
    }

    /** Lets another protocol say what profile a queue gets when its settings are changed, given the one that it has. */
    public void deriveProfiles(BiFunction<String, @Nullable MessageProfile, @Nullable MessageProfile> rule) {
        profiles = rule;
    }

    /** The name of a queue that should exist. One that was made over SQS may have a name that a new one here may not. */
    public static String name(String field, String name) {
        return Names.isName(name) ? name : Names.name(field, name);
    }

    public static Optional<StoredQueue> find(Tables tables, String name) {
        StoredQueue row = Names.isName(name) ? tables.queues().get(name).orElse(null) : null;
        return Optional.ofNullable(StoredQueue.orDefault(name, row));
    }

    /** The queue that a request names; if there is none, a refusal for this reason that lists those there are. */
    public static StoredQueue row(Tables tables, String name, Refusal.Reason otherwise) {
        return find(tables, name).orElseThrow(() -> Unknown.queue(tables, name, otherwise));
    }

    /** The queues to which others send their dead letters. Messages wait there for a person, and so are never late. */
    public static Set<String> ofDeadLetters(Collection<StoredQueue> rows) {
        return rows.stream()
                .flatMap(row -> Optional.ofNullable(row.options().profile()).map(MessageProfile::deadLetter).stream())
                .map(MessageProfile.DeadLetter::queue)
                .collect(Collectors.toSet());
    }

    /** Every queue of the scope, by name, in a fixed number of queries. One in which only dead letters wait has no oldest job. */
    public CompletableFuture<List<QueueView>> all(Caller caller, QueueScope scope) {
        return reader.answer(caller, scope, tables -> {
            List<StoredQueue> rows = rows(tables, QueueScope.ALL);
            return views(
                    tables,
                    rows.stream().filter(row -> scope.allows(row.name())).toList(),
                    tables.counts().all(),
                    ofDeadLetters(rows));
        });
    }

    public CompletableFuture<Page<QueueView>> list(Caller caller, Paging paging, QueueScope scope) {
        return reader.answer(caller, List.of("queues", paging, scope), tables -> {
            List<StoredQueue> newestFirst = rows(tables, scope).stream()
                    .filter(queue -> queue.seq() < paging.before())
                    .sorted(Comparator.comparingLong(StoredQueue::seq).reversed())
                    .toList();
            Page<StoredQueue> page = paging.page(newestFirst, StoredQueue::seq, queue -> queue);
            return new Page<>(views(tables, page.items()), page.next());
        });
    }

    public CompletableFuture<QueueView> get(Caller caller, String name) {
        return reader.read(
                caller,
                tables -> views(tables, List.of(row(tables, name, NOT_FOUND))).get(0));
    }

    /** Creates a queue or replaces its settings. */
    public CompletableFuture<QueueView> put(Caller caller, String name, QueueRequest request) {
        request.over(defaults, false); // A wrong request is refused without a commit.
        if (Names.isUsual(name)) {
            return edit(caller, name, true, old -> request);
        }
        // Only SQS makes a queue with such a name.
        return reader.read(caller, tables -> find(tables, name).isPresent() ? name : Names.name("a queue's name", name))
                .thenCompose(done -> edit(caller, name, false, old -> request));
    }

    /** Changes the settings as they are at the commit, so that no other change is undone. The queue must exist. */
    public CompletableFuture<QueueView> update(Caller caller, String name, UnaryOperator<QueueRequest> change) {
        return edit(caller, name, false, old -> change.apply(QueueRequest.of(old)));
    }

    /** A paused queue accepts jobs and starts none. */
    public CompletableFuture<QueueView> setPaused(Caller caller, String name, boolean paused) {
        return engine.run(caller, new PauseQueue(name, paused)).thenCompose(done -> get(caller, name));
    }

    /** Its finished jobs stay readable for their retention. */
    public CompletableFuture<Void> delete(Caller caller, String name) {
        return engine.run(caller, new DeleteQueue(name)).thenAccept(done -> {});
    }

    /** Reopens the failed jobs that fit: newest first, or under an order oldest first. */
    public CompletableFuture<QueueView> retry(Caller caller, String name) {
        JobFilter failed = new JobFilter(name, State.FAILED, null, null, null);
        return get(caller, name)
                .thenCompose(queue ->
                        bulk.run(caller.staying(), JobAction.RETRY, failed, queue.order() != QueueOptions.Order.NONE))
                .thenCompose(done -> get(caller, name));
    }

    private CompletableFuture<QueueView> edit(
            Caller caller, String name, boolean creates, Function<QueueSettings, QueueRequest> request) {

        return engine.run(caller, new EditQueue(name, creates, old -> {
                    MessageProfile profile = profiles.apply(name, MessageProfile.keptFrom(old));
                    return request.apply(old)
                            .over(profile == null ? defaults : profile.defaults(defaults), old.paused())
                            .with(profile);
                }))
                .thenCompose(done -> get(caller, name));
    }

    private static boolean hasQueued(Map<String, Counts> byType, boolean messagesCount) {
        return byType.entrySet().stream()
                .anyMatch(type -> type.getValue().queued() > 0
                        && (messagesCount || !type.getKey().equals(MessageJobs.TYPE)));
    }

    private static boolean hasStarted(Counts jobs) {
        return jobs.running() + jobs.suspended() > 0;
    }

    static List<StoredQueue> rows(Tables tables, QueueScope scope) {
        Map<String, StoredQueue> rows = new TreeMap<>(tables.queues().all());
        rows.putIfAbsent(StoredQueue.DEFAULT.name(), StoredQueue.DEFAULT);
        return rows.values().stream().filter(row -> scope.allows(row.name())).toList();
    }

    private List<QueueView> views(Tables tables, List<StoredQueue> rows) {
        return views(
                tables,
                rows,
                tables.counts()
                        .find(rows.stream().map(StoredQueue::name).toList())
                        .await(),
                Set.of());
    }

    private List<QueueView> views(
            Tables tables, List<StoredQueue> rows, Map<String, Map<String, Counts>> byType, Set<String> ofDeadLetters) {
        Map<String, Counts> counts = new HashMap<>();
        byType.forEach((queue, ofQueue) -> counts.put(queue, Counts.sum(ofQueue.values())));
        Map<String, Instant> oldest = tables.backlog()
                .waitingSince(byType.entrySet().stream()
                        .filter(queue -> hasQueued(queue.getValue(), !ofDeadLetters.contains(queue.getKey())))
                        .map(Map.Entry::getKey)
                        .toList());
        // A job may rightly wait for days behind a durable function, and its queue is not late for that.
        Set<String> ordered = rows.stream()
                .filter(row -> row.options().order() != QueueOptions.Order.NONE && oldest.containsKey(row.name()))
                .map(StoredQueue::name)
                .filter(name -> hasStarted(counts.getOrDefault(name, Counts.NONE)))
                .collect(Collectors.toSet());
        Map<String, Instant> oldestInOrder = tables.backlog().waitingInOrderSince(ordered);
        return rows.stream()
                .map(row -> QueueView.of(
                        row.name(),
                        row.settings(defaults),
                        counts.getOrDefault(row.name(), Counts.NONE),
                        (ordered.contains(row.name()) ? oldestInOrder : oldest).get(row.name())))
                .toList();
    }
}
