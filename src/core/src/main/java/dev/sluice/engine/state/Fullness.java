package dev.sluice.engine.state;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.engine.rule.KeyRules;
import dev.sluice.job.Counts;
import dev.sluice.job.QueueSettings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Says what fills a queue or a key, and what to do. It needs only the counts that a commit has at hand, and reads no job. */
public record Fullness(Environment environment) {
    private static final String WAIT = "Try again later";
    private static final String HOLDS = "a rate, a busy lane, or a key's pause, order or breaker holds them back";

    /** Jobs that keep their places for the same reason. */
    private record Share(long jobs, String what, String mend) {}

    /** For a queue that so many jobs want to come into. */
    public String ofQueue(String name, QueueSettings queue, Map<String, Counts> byType, int wanted) {
        Counts jobs = Counts.sum(byType.values());
        if (queue.hasTooManySuspended(jobs)) {
            return "the queue " + name + " is full: it has a suspendedCapacity of "
                    + queue.options().mostSuspended()
                    + ". It holds " + jobs.suspended()
                    + " suspended. See what they wait for, cancel some, or raise the suspendedCapacity";
        }
        List<Share> queued = queue.paused()
                ? paused(jobs)
                : queued(jobs, byType, type -> requireNonNull(byType.get(type)).queued());
        return describe("the queue " + name, "capacity", queue.limits().capacity(), wanted, jobs, queued);
    }

    /**
     * For a key that has a capacity.
     *
     * @param queuedByType its queued jobs
     * @param byType the jobs of its whole queue
     */
    public String ofKey(
            String queue,
            KeyRules rules,
            Counts jobs,
            Map<String, Long> queuedByType,
            Map<String, Counts> byType,
            int wanted) {
        List<Share> queued;
        if (rules.queue().paused()) {
            queued = paused(jobs);
        } else if (rules.isPaused()) {
            String failed = rules.control().failedJob();
            queued = List.of(new Share(
                    jobs.queued(),
                    "queued while the key is paused",
                    failed == null ? "Resume the key" : "Retry its failed job " + failed + ", or resume the key"));
        } else if (rules.isBreakerOpen()) {
            queued = List.of(
                    new Share(jobs.queued(), "queued while its breaker is open", "Mend what makes its jobs fail"));
        } else {
            queued = queued(jobs, byType, type -> queuedByType.getOrDefault(type, 0L));
        }
        return describe(
                "the key \"" + rules.key() + "\" of the queue " + queue,
                rules.control().limits().capacity() == null ? "keyCapacity" : "capacity",
                requireNonNull(rules.capacity()),
                wanted,
                jobs,
                queued);
    }

    private static List<Share> paused(Counts jobs) {
        return List.of(new Share(jobs.queued(), "queued while the queue is paused", "Resume the queue"));
    }

    private List<Share> queued(Counts jobs, Map<String, Counts> byType, ToLongFunction<String> queuedOf) {
        List<String> unclaimed = byType.entrySet().stream()
                .filter(type ->
                        !environment.isBuiltIn(type.getKey()) && type.getValue().running() == 0)
                .map(Map.Entry::getKey)
                .filter(type -> queuedOf.applyAsLong(type) > 0)
                .toList();
        long forWorkers = unclaimed.stream().mapToLong(queuedOf).sum();
        String type = unclaimed.stream().max(Comparator.comparingLong(queuedOf)).orElse("");

        return List.of(
                new Share(
                        forWorkers,
                        "queued of a type that no worker is running",
                        "See that a worker claims " + type + " and that no key holds its jobs back"),
                jobs.running() > 0
                        ? new Share(
                                jobs.queued() - forWorkers,
                                "queued",
                                WAIT + ", and if they do not move see whether " + HOLDS)
                        : new Share(jobs.queued() - forWorkers, "queued while none runs", "See whether " + HOLDS));
    }

    /** The advice is for the largest share. */
    private static String describe(
            String place, String limit, int capacity, int wanted, Counts jobs, List<Share> queued) {
        List<Share> shares = Stream.concat(
                        Stream.of(
                                new Share(
                                        jobs.scheduled(),
                                        "scheduled for later or for a retry",
                                        "They keep their places until they have run, so cancel some, or give jobs for later a queue of their own"),
                                new Share(jobs.blocked(), "blocked by earlier steps", "See what those steps wait for"),
                                new Share(jobs.running(), "running", WAIT)),
                        queued.stream())
                .filter(share -> share.jobs() > 0)
                .sorted(Comparator.comparingLong(Share::jobs).reversed())
                .toList();
        return place + " is full: it has a " + limit + " of " + capacity
                + (wanted > 1 ? ", and no room for " + wanted + " more jobs" : "")
                + (jobs.active() + wanted <= capacity ? ", as earlier submits wait for what is left" : "")
                + (shares.isEmpty()
                        ? ". " + WAIT
                        : shares.stream()
                                        .map(share -> share.jobs() + " " + share.what())
                                        .collect(joining(", ", ". It holds ", ". "))
                                + shares.get(0).mend())
                + ", or raise the " + limit;
    }
}
