package dev.sluice.engine.state;

import dev.sluice.job.Job;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.State;
import dev.sluice.store.Asked;
import dev.sluice.store.Backlog;
import dev.sluice.store.Backlog.Position;
import dev.sluice.store.Backlog.Slice;
import dev.sluice.store.LineId;
import dev.sluice.store.StoredKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/**
 * Finds the jobs that go next, for many lines or keys in one query. What the store has is merged with what this commit
 * has changed, so nothing is written early; and a queue that keeps up, whose jobs have all just arrived, reads nothing.
 */
public final class Heads {
    private static final Logger LOG = Logger.getLogger(Heads.class);
    private static final Comparator<Job> BY_AGE = Comparator.comparingLong(Job::seq);
    private static final Comparator<Job> BY_TIME =
            Comparator.comparing(Job::runAt).thenComparing(BY_AGE);
    private static final List<State> IN_ORDER = List.of(State.QUEUED, State.SCHEDULED, State.RUNNING, State.SUSPENDED);

    private Heads() {}

    /** So many of the first jobs of each line. */
    public static Map<Line, Deque<Job>> ofLines(Commit commit, Map<Line, Integer> wanted) {
        Map<LineId, Slice<Position>> unseen = new HashMap<>();
        wanted.forEach((line, count) -> {
            if (line.key().arrivals().stream().filter(job -> isIn(line, job)).count() < line.queued()) {
                unseen.put(
                        line.id(),
                        new Slice<>(line.floor, count + (int) line.key().departures(State.QUEUED)));
            }
        });
        List<Job> found = new ArrayList<>();
        for (Backlog.Head head : commit.stored().backlog().heads(unseen).await()) {
            found.add(head.job());
            if (head.payload() != null) {
                commit.rows.payloads.adopt(head.job().seq(), head.payload());
            }
        }
        Map<StoredKey.Id, List<Job>> stored = byKey(commit.adopt(found));
        Map<Line, Deque<Job>> heads = new HashMap<>();
        wanted.forEach((line, count) -> {
            List<Job> first = first(line.key(), stored, job -> isIn(line, job), BY_TIME, count);
            if (first.size() < count) {
                LOG.errorf(
                        "The store has fewer queued jobs in the queue %s than it counts",
                        line.key().id().queue());
                line.key().resize(line, first.size());
            }
            heads.put(line, new ArrayDeque<>(first));
        });
        return heads;
    }

    /** Gives each touched key that is under an order, and free to start, its first jobs. */
    public static void findInOrder(Commit commit, int count) {
        List<KeyState> keys = new ArrayList<>();
        for (QueueState queue : commit.queues()) {
            if (queue.settings().options().order() != QueueOptions.Order.NONE) {
                queue.touchedKeys().stream().filter(KeyState::lacksOrder).forEach(keys::add);
            }
        }
        if (keys.isEmpty()) {
            return;
        }
        List<Asked<List<Job>>> answers = IN_ORDER.stream()
                .map(state -> commit.stored().backlog().oldest(unseen(keys, state, count), state))
                .toList();
        Map<StoredKey.Id, List<Job>> stored = byKey(commit.adopt(
                answers.stream().flatMap(answer -> answer.await().stream()).toList()));
        keys.forEach(key -> key.foundInOrder(first(key, stored, job -> IN_ORDER.contains(job.state()), BY_AGE, count)));
    }

    private static Map<StoredKey.Id, Slice<Long>> unseen(List<KeyState> keys, State state, int count) {
        Map<StoredKey.Id, Slice<Long>> unseen = new HashMap<>();
        for (KeyState key : keys) {
            if (key.arrivals().stream().filter(job -> job.state() == state).count()
                    < key.counts().of(state)) {
                unseen.put(key.id(), new Slice<>(key.floor(), count + (int) key.departures(state)));
            }
        }
        return unseen;
    }

    private static List<Job> first(
            KeyState key, Map<StoredKey.Id, List<Job>> stored, Predicate<Job> where, Comparator<Job> order, int count) {
        List<Job> jobs = new ArrayList<>(key.arrivals());
        for (Job job : stored.getOrDefault(key.id(), List.of())) {
            if (!key.hasArrived(job)) {
                jobs.add(job);
            }
        }
        jobs.removeIf(where.negate());
        // Both lists are nearly always in order already, and then this only merges them.
        jobs.sort(order);
        return List.copyOf(jobs.subList(0, Math.min(count, jobs.size())));
    }

    private static Map<StoredKey.Id, List<Job>> byKey(List<Job> jobs) {
        return jobs.stream().collect(Collectors.groupingBy(job -> StoredKey.Id.of(job.spec())));
    }

    private static boolean isIn(Line line, Job job) {
        return job.state() == State.QUEUED && line.holds(job.spec());
    }
}
