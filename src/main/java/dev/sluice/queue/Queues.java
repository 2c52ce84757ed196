package dev.sluice.queue;

import static dev.sluice.job.Refusal.Reason.NOT_FOUND;

import dev.sluice.engine.command.ChangeMany;
import dev.sluice.engine.command.DeleteQueue;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.engine.command.PauseQueue;
import dev.sluice.engine.state.Environment;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Counts;
import dev.sluice.job.Messages;
import dev.sluice.job.Names;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueProfile;
import dev.sluice.job.QueueScope;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.queue.request.Paging;
import dev.sluice.queue.request.QueueRequest;
import dev.sluice.queue.view.Page;
import dev.sluice.queue.view.QueueView;
import dev.sluice.settings.Settings;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Kind;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The named queues: their settings, their counts, and what can be done with one as a whole. */
@Singleton
public class Queues {
    private final Reader reader;
    private final Commands commands;
    private final BulkActions bulk;
    private final QueueLimits defaults;
    private final boolean speaksSqs;

    Queues(Reader reader, Commands commands, BulkActions bulk, Environment environment, Settings settings) {
        this.reader = reader;
        this.commands = commands;
        this.bulk = bulk;
        defaults = environment.defaults();
        speaksSqs = settings.sqs().account().isPresent();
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
                .flatMap(row -> Optional.ofNullable(row.options().profile()).map(QueueProfile::deadLetter).stream())
                .map(QueueProfile.DeadLetter::queue)
                .collect(Collectors.toSet());
    }

    /** Every queue of the scope, by name, in a fixed number of queries. One in which only dead letters wait has no oldest job. */
    public Uni<List<QueueView>> all(QueueScope scope) {
        return reader.answer(scope, tables -> {
            List<StoredQueue> rows = rows(tables, QueueScope.ALL);
            return views(
                    tables,
                    rows.stream().filter(row -> scope.allows(row.name())).toList(),
                    tables.counts().all(),
                    ofDeadLetters(rows));
        });
    }

    /** How many jobs wait for another attempt, in each queue that has any. */
    public Uni<Map<String, Long>> retrying() {
        return reader.read(tables -> tables.jobs().retryingByQueue());
    }

    public Uni<Page<QueueView>> list(Paging paging, QueueScope scope) {
        return reader.answer(List.of("queues", paging, scope), tables -> {
            List<StoredQueue> newestFirst = rows(tables, scope).stream()
                    .filter(queue -> queue.seq() < paging.before())
                    .sorted(Comparator.comparingLong(StoredQueue::seq).reversed())
                    .toList();
            Page<StoredQueue> page = paging.page(newestFirst, StoredQueue::seq, queue -> queue);
            return new Page<>(views(tables, page.items()), page.next());
        });
    }

    public Uni<QueueView> get(String name) {
        return reader.read(
                tables -> views(tables, List.of(row(tables, name, NOT_FOUND))).get(0));
    }

    /** Creates a queue or replaces its settings. */
    public Uni<QueueView> put(String name, QueueRequest request) {
        return Uni.createFrom().deferred(() -> {
            request.over(defaults, false); // A wrong request is refused without a commit.
            if (Names.isUsual(name)) {
                return edit(name, true, old -> request);
            }
            // Only SQS makes a queue with such a name.
            return reader.read(tables -> find(tables, name).isPresent() ? name : Names.name("a queue's name", name))
                    .chain(() -> edit(name, false, old -> request));
        });
    }

    /** Changes the settings as they are at the commit, so that no other change is undone. The queue must exist. */
    public Uni<QueueView> update(String name, UnaryOperator<QueueRequest> change) {
        return edit(name, false, old -> change.apply(QueueRequest.of(old)));
    }

    /** A paused queue accepts jobs and starts none. */
    public Uni<QueueView> setPaused(String name, boolean paused) {
        return commands.run(new PauseQueue(name, paused)).chain(() -> get(name));
    }

    /** Its finished jobs stay readable for their retention. */
    public Uni<Void> delete(String name) {
        return commands.run(new DeleteQueue(name)).replaceWithVoid();
    }

    /** Reopens the failed jobs that fit: newest first, or under an order oldest first. */
    public Uni<QueueView> retry(String name) {
        JobFilter failed = new JobFilter(name, State.FAILED, null, null, null);
        return get(name)
                .chain(queue -> bulk.run(
                        ChangeMany.Action.RETRY, failed, queue.order() != QueueOptions.Order.NONE, progress -> {}))
                .chain(() -> get(name));
    }

    private Uni<QueueView> edit(String name, boolean creates, Function<QueueSettings, QueueRequest> request) {
        Instant now = Instant.now();
        return commands.run(new EditQueue(name, creates, old -> {
                    QueueProfile kept = QueueProfile.keptFrom(old);
                    QueueProfile profile = speaksSqs ? QueueProfile.byName(name, kept, now) : kept;
                    return request.apply(old)
                            .over(profile == null ? defaults : profile.defaults(defaults), old.paused())
                            .with(profile);
                }))
                .chain(() -> get(name));
    }

    private static boolean hasQueued(Map<Kind, Counts> kinds, boolean messagesCount) {
        return kinds.entrySet().stream()
                .anyMatch(kind -> kind.getValue().queued() > 0
                        && (messagesCount || !kind.getKey().type().equals(Messages.TYPE)));
    }

    private static List<StoredQueue> rows(Tables tables, QueueScope scope) {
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
                        .get(),
                Set.of());
    }

    private List<QueueView> views(
            Tables tables, List<StoredQueue> rows, Map<String, Map<Kind, Counts>> kinds, Set<String> ofDeadLetters) {
        Map<String, Counts> counts = new HashMap<>();
        kinds.forEach((queue, ofQueue) -> counts.put(queue, Counts.sum(ofQueue.values())));
        Map<String, Instant> oldest = tables.backlog()
                .waitingSince(kinds.entrySet().stream()
                        .filter(queue -> hasQueued(queue.getValue(), !ofDeadLetters.contains(queue.getKey())))
                        .map(Map.Entry::getKey)
                        .toList());
        return rows.stream()
                .map(row -> QueueView.of(
                        row.name(),
                        row.settings(defaults),
                        counts.getOrDefault(row.name(), Counts.NONE),
                        oldest.get(row.name())))
                .toList();
    }
}
