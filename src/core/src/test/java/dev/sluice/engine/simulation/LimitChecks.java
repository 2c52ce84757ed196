package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.engine.Replica;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueOptions.Breaker;
import dev.sluice.job.QueueOptions.Order;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.State;
import dev.sluice.store.StoredKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** No job is started past a limit, or out of its order. It keeps its own memory, and uses none of the engine's rules. */
final class LimitChecks {
    /** How far a rate may make up for a late claim. */
    private static final long CATCH_UP_MILLIS = 50;

    private record Failures(int inARow, Instant last) {}

    /** By key, with the whole queue's under no key. */
    private final Map<StoredKey.Id, List<Instant>> starts = new HashMap<>();

    private final Map<StoredKey.Id, Failures> failures = new HashMap<>();
    private final Set<StoredKey.Id> stoppedByFailure = new HashSet<>();

    void clockWasSet() {
        starts.clear();
    }

    void check(Change change) {
        noteEnds(change);
        // An edit may have come before or after the rest of the commit, so what is remembered may no longer bind.
        Stream.of(starts.keySet(), failures.keySet(), stoppedByFailure)
                .forEach(keys -> keys.removeIf(key -> change.mayEdit(key.queue())));
        List<Job> started = change.started();
        for (Job job : started) {
            checkQueue(change, job);
            if (!comesAlong(change.after(), job, started)) {
                checkPriority(change, job);
            }
            if (job.spec().key() != null) {
                checkKey(change, job, started);
            }
        }
    }

    /** With the engine idle, every job that someone asks for has a reason to wait. */
    void checkNothingCouldStart(Snapshot store, Instant now, Predicate<Job> askedFor) {
        for (Job job : store.where(job -> job.state() == State.QUEUED && askedFor.test(job))) {
            QueueSettings queue = store.settings(job.spec().queue());
            StoredKey.Id key = StoredKey.Id.of(job.spec());
            boolean heldByQueue = queue.paused()
                    || store.ofQueue(key.queue(), State.RUNNING::equals).size()
                            >= queue.limits().concurrency()
                    || (queue.limits().rate() != null
                            && store.queues().get(key.queue()).nextStartNanos() > nanos(now));
            require(
                    heldByQueue || (job.spec().key() != null && isHeldByKey(store, job, now)),
                    "a job that can start does",
                    List.of(job, store.keys()));
        }
    }

    private static boolean isHeldByKey(Snapshot store, Job job, Instant now) {
        StoredKey.Id key = StoredKey.Id.of(job.spec());
        StoredKey.Control control = store.control(key);
        QueueOptions options = store.settings(key.queue()).options();
        int running = store.ofKey(key, State.RUNNING::equals).size();
        Breaker breaker = options.breaker();
        return control.paused()
                || (options.order() == Order.STRICT && control.failedJob() != null)
                || running >= store.concurrency(key)
                || (store.order(key) != Order.NONE
                        && (store.ofKey(key, State.RUNNING::equals).stream()
                                        .anyMatch(other -> !comesBackBefore(store, job, other))
                                || !store.firstWaiting(key).orElseThrow().equals(job)))
                || (store.rate(key) != null
                        && control.lastStartNanos() + Math.round(1e9 / store.rate(key)) > nanos(now))
                || (breaker != null
                        && control.failures() >= breaker.failures()
                        && (running > 0
                                || control.lastFailure()
                                        .plus(breaker.cooldown())
                                        .isAfter(now)));
    }

    /** A message of a FIFO queue returns at its own time, even if later ones of its group are in flight. */
    private static boolean comesBackBefore(Snapshot store, Job job, Job inFlight) {
        return store.settings(job.spec().queue()).options().isFifo()
                && job.spec().type().equals(MessageJobs.TYPE)
                && job.spent() > (job.state() == State.RUNNING ? 1 : 0)
                && job.seq() < inFlight.seq();
    }

    private void noteEnds(Change change) {
        Set<StoredKey.Id> answered = new HashSet<>();
        for (Job job : change.after().where(job -> job.spec().key() != null)) {
            StoredKey.Id key = StoredKey.Id.of(job.spec());
            QueueOptions options = change.after().settings(key.queue()).options();
            change.ended(job).filter(attempt -> attempt.paused() == null).ifPresent(attempt -> {
                if (attempt.error() == null || Attempts.isPermanent(attempt.error())) {
                    answered.add(key);
                } else if (attempt.error().startsWith(Attempts.RETRYABLE) && options.breaker() != null) {
                    failures.merge(
                            key, new Failures(1, change.now()), (old, one) -> new Failures(old.inARow + 1, one.last));
                }
                if (job.state() == State.FAILED
                        && change.after().order(key) == Order.STRICT
                        && !isCallback(job)
                        && job.spec().options().replacedBy() == null) {
                    stoppedByFailure.add(key);
                }
            });
        }
        for (Job was : change.before().jobs().values()) {
            if (change.mayRetry(was) || isReplacedNow(change, was)) {
                stoppedByFailure.remove(StoredKey.Id.of(was.spec()));
            }
            if (was.state() == State.RUNNING && !change.after().jobs().containsKey(was.seq())) {
                answered.add(StoredKey.Id.of(was.spec()));
            }
        }
        failures.keySet().removeAll(answered);
    }

    private void checkQueue(Change change, Job job) {
        String name = job.spec().queue();
        QueueSettings queue = change.after().settings(name);
        require(!queue.paused(), "a paused queue starts nothing", job);
        require(
                change.after().ofQueue(name, State.RUNNING::equals).size()
                        <= queue.limits().concurrency(),
                "a queue keeps its concurrency",
                job);
        require(!change.after().hasExpired(job, change.now()), "no job starts after it has expired", job);
        boolean wasDue = change.was(job) != null && change.was(job).state() != State.SCHEDULED;
        require(wasDue || !job.runAt().isAfter(change.now()), "no job starts before its time", job);
        checkRate(new StoredKey.Id(name, JobSpec.KEYLESS), queue.limits().rate(), change.now());
    }

    private void checkKey(Change change, Job job, List<Job> started) {
        Snapshot store = change.after();
        StoredKey.Id key = StoredKey.Id.of(job.spec());
        QueueOptions options = store.settings(key.queue()).options();
        List<Job> running = store.ofKey(key, State.RUNNING::equals);
        require(!store.control(key).paused(), "a paused key starts nothing", job);
        require(!stoppedByFailure.contains(key), "under strict order a failure stops its key", job);
        require(running.size() <= store.concurrency(key), "a key keeps its concurrency", running);
        checkRate(key, store.rate(key), change.now());
        Failures failed = failures.get(key);
        if (failed != null && failed.inARow >= options.breaker().failures()) {
            require(
                    running.size() == 1
                            && !failed.last.plus(options.breaker().cooldown()).isAfter(change.now()),
                    "an open breaker allows one trial after its cooldown",
                    running);
        }
        if (store.order(key) != Order.NONE) {
            require(
                    running.stream()
                            .allMatch(other -> started.contains(other)
                                    ? other.owner().name().equals(job.owner().name())
                                    : comesBackBefore(store, job, other)),
                    "an ordered key's jobs are in one claim",
                    running);
            // While a commit starts jobs, an expiry that it finds can free a step, and a dead letter can arrive.
            store.firstWaiting(key)
                    .filter(first -> !change.moved(first))
                    .filter(first -> first.upstream() == null
                            || (change.was(first) != null && change.was(first).state() != State.BLOCKED))
                    .ifPresent(first -> require(
                            first.seq() > job.seq(), "an ordered key's jobs start in order", List.of(first, job)));
        }
    }

    /** A claim can take several jobs of an ordered key, by the priority of the first. */
    private static boolean comesAlong(Snapshot store, Job job, List<Job> started) {
        StoredKey.Id key = StoredKey.Id.of(job.spec());
        return job.spec().key() != null
                && store.order(key) != Order.NONE
                && started.stream()
                        .anyMatch(first -> first.seq() < job.seq()
                                && StoredKey.Id.of(first.spec()).equals(key));
    }

    /** Among the jobs that nothing else tells apart. */
    private static void checkPriority(Change change, Job job) {
        String queue = job.spec().queue();
        boolean ordered = change.after().settings(queue).options().order() != Order.NONE;
        for (Job left : change.after().ofQueue(queue, State.QUEUED::equals)) {
            boolean sameKey = Objects.equals(left.spec().key(), job.spec().key());
            if (left.equals(change.was(left))
                    && left.spec().type().equals(job.spec().type())
                    && (left.spec().key() == null || (sameKey && !ordered))) {
                int higher =
                        left.spec().options().priority() - job.spec().options().priority();
                require(higher <= 0, "a higher priority starts first", List.of(left, job));
                require(
                        higher < 0
                                || !sameKey
                                || Comparator.comparing(Job::runAt)
                                                .thenComparing(Job::seq)
                                                .compare(job, left)
                                        < 0,
                        "a line is served from its head",
                        List.of(left, job));
            }
        }
    }

    private void checkRate(StoredKey.Id of, Double rate, Instant now) {
        List<Instant> times = starts.computeIfAbsent(of, absent -> new ArrayList<>());
        times.add(now);
        for (int i = 0; rate != null && i < times.size(); i++) {
            long millis = Duration.between(times.get(i), now).toMillis() + CATCH_UP_MILLIS;
            require(times.size() - i <= 1 + rate * millis / 1000, "a rate is kept", List.of(of, times));
        }
    }

    static boolean isReplacedNow(Change change, Job was) {
        Job job = change.after().jobs().get(was.seq());
        return was.spec().options().unique() != null
                && was.spec().options().replacedBy() == null
                && (job == null || job.spec().options().replacedBy() != null);
    }

    static boolean isCallback(Job job) {
        return Draft.markOf(job.spec()).startsWith(Replica.CALLBACK);
    }

    private static long nanos(Instant time) {
        return time.toEpochMilli() * 1_000_000;
    }
}
