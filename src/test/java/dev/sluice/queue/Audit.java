package dev.sluice.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Job;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.State;
import dev.sluice.job.Token;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.SeededRules;
import dev.sluice.queue.ledger.Transition;
import dev.sluice.store.StoredQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Follows the transitions on a plain map of jobs, and checks each against the promises by counting afresh. */
final class Audit {
    /** How much of a delay a rate may make up for. */
    private static final long CATCH_UP_MILLIS = 50;

    private record Start(String queue, Instant time) {}

    private final Map<String, Job> jobs = new LinkedHashMap<>();
    private final List<Start> starts = new ArrayList<>();

    /** How many transitions of the open transaction have been seen. */
    private int followed;

    private int callbacksOwed;

    /** To go back to if a transaction is rolled back. */
    Audit copy() {
        var copy = new Audit();
        copy.jobs.putAll(jobs);
        copy.starts.addAll(starts);
        return copy;
    }

    List<Token> liveClaims() {
        return jobs.values().stream().filter(Audit::runs).map(Job::token).toList();
    }

    void rateWasSet(String queue) {
        starts.removeIf(start -> start.queue().equals(queue));
    }

    void follow(Ledger ledger) {
        while (followed < ledger.transitions().size()) {
            Transition transition = ledger.transitions().get(followed++);
            Job job = transition.after();
            Job before = jobs.put(job.id(), job);
            assertThat(stateOf(transition.before())).isEqualTo(stateOf(before));
            if (before == null && job.spec().type().equals(SeededRules.CALLBACK_TYPE)) {
                callbacksOwed--;
            } else if (before == null || before.state().isFinal()) {
                checkAdmission(job, limits(ledger, job));
            } else if (runs(job)) {
                checkStart(job, ledger);
            } else if (job.state().isFinal()) {
                callbacksOwed += callbacksFor(job, ledger);
            }
        }
        assertThat(callbacksOwed)
                .as("finishes with a callback, less the callbacks made")
                .isZero();
    }

    /** For a claim that had slots to spare. */
    void checkThatNothingElseCouldStart(Ledger ledger) {
        Stream<Job> startable = jobs.values().stream().filter(job -> {
            QueueLimits limits = limits(ledger, job);
            return (job.state() == State.QUEUED || job.state() == State.SCHEDULED)
                    && !job.runAt().isAfter(ledger.now())
                    && !queue(ledger, job).paused()
                    && rateHasRoom(job, limits.rate(), ledger.now())
                    && inQueue(job, Audit::runs) < limits.concurrency()
                    && ofKey(job, Audit::runs) < limits.keyConcurrency();
        });
        assertThat(startable).as("jobs that could have started").isEmpty();
    }

    /** The store has every job as it was left, but for finished ones that are past their retention. */
    void committed(Contents contents, Instant now) {
        Set<String> kept = new HashSet<>();
        for (Job stored : contents.jobs()) {
            assertThat(stored.state()).isEqualTo(stateOf(jobs.get(stored.id())));
            kept.add(stored.id());
        }
        for (Job job : jobs.values()) {
            if (!kept.contains(job.id())) {
                Duration retention = job.state() == State.SUCCEEDED ? Replay.KEEP_SUCCEEDED : Replay.KEEP_FAILED;
                assertThat(job.finishedAt())
                        .as("the finish of %s, which is gone", job)
                        .isBefore(now.minus(retention));
            }
        }
        jobs.keySet().retainAll(kept);
        followed = 0;
    }

    private void checkAdmission(Job job, QueueLimits limits) {
        assertThat(inQueue(job, Audit::isUnfinished)).as("capacity").isLessThanOrEqualTo(limits.capacity());
        if (limits.keyCapacity() != null) {
            assertThat(ofKey(job, Audit::isUnfinished)).as("keyCapacity").isLessThanOrEqualTo(limits.keyCapacity());
        }
    }

    private void checkStart(Job job, Ledger ledger) {
        QueueLimits limits = limits(ledger, job);
        assertThat(queue(ledger, job).paused()).as("paused").isFalse();
        assertThat(job.runAt()).isBeforeOrEqualTo(ledger.now());
        assertThat(inQueue(job, Audit::runs)).as("concurrency").isLessThanOrEqualTo(limits.concurrency());
        assertThat(ofKey(job, Audit::runs)).as("keyConcurrency").isLessThanOrEqualTo(limits.keyConcurrency());
        assertThat(inQueue(job, other -> isAheadOf(other, job)))
                .as("jobs passed over in its turn")
                .isZero();

        starts.add(new Start(job.spec().queue(), ledger.now()));
        List<Long> ages = agesOfStarts(job, ledger.now());
        for (int i = 0; limits.rate() != null && i < ages.size(); i++) {
            double allowed = limits.rate() * (ages.get(i) + CATCH_UP_MILLIS) / 1000 + 1;
            assertThat((double) ages.size() - i)
                    .as("starts in %d ms", ages.get(i))
                    .isLessThanOrEqualTo(allowed);
        }
    }

    private boolean rateHasRoom(Job job, Double rate, Instant now) {
        return rate == null || agesOfStarts(job, now).stream().allMatch(age -> age >= 1000 / rate);
    }

    private List<Long> agesOfStarts(Job job, Instant now) {
        return starts.stream()
                .filter(start -> start.queue().equals(job.spec().queue()))
                .map(start -> Duration.between(start.time(), now).toMillis())
                .toList();
    }

    private int callbacksFor(Job job, Ledger ledger) {
        boolean ofBatch = job.batch() != null
                && ledger.batch(job.batch()).orElseThrow().callback() != null
                && jobs.values().stream().noneMatch(other -> job.batch().equals(other.batch()) && isUnfinished(other));
        return (job.spec().callback() != null ? 1 : 0) + (ofBatch ? 1 : 0);
    }

    private int inQueue(Job job, Predicate<Job> which) {
        return (int) jobs.values().stream()
                .filter(other -> other.spec().queue().equals(job.spec().queue()) && which.test(other))
                .count();
    }

    /** A job without a key has no key limit. */
    private int ofKey(Job job, Predicate<Job> which) {
        String key = job.spec().key();
        return key == null ? 0 : inQueue(job, other -> key.equals(other.spec().key()) && which.test(other));
    }

    private static boolean isAheadOf(Job other, Job job) {
        return other.state() == State.QUEUED
                && other.spec().lane() == job.spec().lane()
                && other.spec().turn().equals(job.spec().turn())
                && Comparator.comparing(Job::runAt).thenComparingLong(Job::seq).compare(other, job) < 0;
    }

    private static StoredQueue queue(Ledger ledger, Job job) {
        return ledger.queues().find(job.spec().queue()).orElseThrow();
    }

    private static QueueLimits limits(Ledger ledger, Job job) {
        return ledger.queues().limits(queue(ledger, job));
    }

    private static State stateOf(Job job) {
        return job == null ? null : job.state();
    }

    private static boolean runs(Job job) {
        return job.state() == State.RUNNING;
    }

    private static boolean isUnfinished(Job job) {
        return !job.state().isFinal();
    }
}
