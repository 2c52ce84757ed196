package dev.sluice.engine.claim;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Heads;
import dev.sluice.engine.state.Line;
import dev.sluice.engine.state.MessageRules;
import dev.sluice.engine.state.QueueState;
import dev.sluice.job.ClaimsAhead;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.Limits;
import dev.sluice.job.Owner;
import dev.sluice.job.Payload;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.Backlog;
import dev.sluice.store.Backlog.ReadyLine;
import dev.sluice.store.QueueType;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The last part of a commit: it starts what can start in the queues that the commit holds. So room that a job frees is
 * used at once, and on an idle queue one commit both stores and claims a job. Each step reads for all queues together.
 */
public final class Dispatch {
    private static final long MOST_BYTES = 8L * Limits.MIB;

    private record Taken(Job job, Allocation allocation, boolean mayWait) {}

    private final Claimants claimants;
    private final Predicate<String> isOpen;
    private final Map<Claimant, Allocation> allocations = new LinkedHashMap<>();
    private final Map<String, QueuePlan> plans = new LinkedHashMap<>();
    private final Map<String, Set<String>> startable = new HashMap<>();
    private final Map<String, Instant> rateOpensAt = new HashMap<>();

    Dispatch(Claimants claimants, Predicate<String> isOpen) {
        this.claimants = claimants;
        this.isOpen = isOpen;
    }

    /**
     * Starts the jobs.
     *
     * @param first the queues that have waited longest, which are served before the others of the commit
     */
    public void start(Commit commit, Collection<String> first) {
        Stream.concat(first.stream().map(commit::queue), commit.queues().stream())
                .filter(queue -> queue.counts().queued() > 0 && isOpen.test(queue.name()))
                .distinct()
                .limit(commit.atOnce(Integer.MAX_VALUE))
                .forEach(queue -> plans.put(queue.name(), new QueuePlan(queue, this, commit)));
        if (plans.isEmpty()) {
            return;
        }
        readLines(commit);
        Heads.findInOrder(
                commit,
                plans.values().stream().mapToInt(QueuePlan::jobsOfOneKey).max().orElse(1));
        List<QueuePlan.Pick> picks = new ArrayList<>();
        plans.values().forEach(plan -> plan.plan(picks));
        take(commit, picks).forEach(taken -> begin(commit, taken));
    }

    /** Notes what is left to start, once the commit is closed. */
    public void review(Commit commit) {
        for (QueueState queue : commit.queues()) {
            QueuePlan plan = plans.get(queue.name());
            startable.put(queue.name(), (plan != null ? plan : new QueuePlan(queue, this, commit)).startableTypes());
            Instant opensAt = queue.counts().queued() == 0 ? null : queue.gate().until();
            if (opensAt != null) {
                rateOpensAt.put(queue.name(), opensAt);
            }
        }
    }

    /** The queues that it has started jobs from, or tried to. */
    public Set<String> queues() {
        return plans.keySet();
    }

    /** The queues whose rate alone keeps their jobs waiting. */
    public Map<String, Instant> rateOpensAt() {
        return rateOpensAt;
    }

    /** For each queue of the commit, the types in which a job might start. */
    Map<String, Set<String>> startable() {
        return startable;
    }

    /** Its commit did not go through, as far as is known. Gives the jobs that it would have started. */
    public List<Job> abandon() {
        allocations.values().forEach(allocation -> allocation.keep(0));
        return allocations.values().stream()
                .flatMap(allocation -> allocation.jobs.stream())
                .map(Claimed::job)
                .toList();
    }

    Collection<Allocation> allocations() {
        return allocations.values();
    }

    ClaimantCursor claimantsOf(String type, String queue) {
        return new ClaimantCursor(
                claimants.of(type, queue), claimant -> allocations.computeIfAbsent(claimant, Allocation::new));
    }

    private void readLines(Commit commit) {
        Map<QueueType, Backlog.Slice<Map<Integer, Long>>> pages = new HashMap<>();
        plans.values().forEach(plan -> plan.ask(pages));
        List<ReadyLine> lines = commit.stored().backlog().ready(pages).await();
        lines.forEach(line -> commit.prefetchKey(line.id().key()));
        Map<QueueType, List<ReadyLine>> found =
                lines.stream().collect(Collectors.groupingBy(line -> line.id().queueType()));
        pages.forEach((page, asked) -> requireNonNull(plans.get(page.queue()))
                .read(page.type(), found.getOrDefault(page, List.of()), asked.limit()));
    }

    /** Finds the jobs that the picks stand for, and sets room aside for as many as memory allows. */
    private static List<Taken> take(Commit commit, List<QueuePlan.Pick> picks) {
        Map<Line, Integer> unordered = new HashMap<>();
        Map<Line, Deque<Job>> heads = new HashMap<>();
        for (QueuePlan.Pick pick : picks) {
            if (pick.line().key().rules().isOrdered()) {
                heads.computeIfAbsent(
                        pick.line(), line -> new ArrayDeque<>(line.key().inOrder()));
            } else {
                unordered.merge(pick.line(), 1, Integer::sum);
            }
        }
        heads.putAll(Heads.ofLines(commit, unordered));
        List<Taken> taken = new ArrayList<>(picks.size());
        // Where a job was not accepted, the later picks would overtake it. The next commit plans them again.
        Set<QueueType> halted = new HashSet<>();
        // The highest priority at which a claimant had no room for a job. Another may take that job, but none below it.
        Map<QueueType, Integer> refused = new HashMap<>();
        long spareBytes = MOST_BYTES;
        for (QueuePlan.Pick pick : picks) {
            Deque<Job> line = requireNonNull(heads.get(pick.line()));
            Job job = line.peek();
            if (job == null || spareBytes <= 0) {
                continue;
            }
            boolean mayWait = pick.mayWait() && ClaimsAhead.suits(job);
            if (!pick.allocation().accepts(mayWait)) {
                halted.add(pick.line().id().queueType());
            }
            if (!halted.isEmpty() && halted.contains(pick.line().id().queueType())) {
                continue;
            }
            if (!refused.isEmpty()
                    && pick.line().priority()
                            < refused.getOrDefault(pick.line().id().queueType(), Integer.MIN_VALUE)) {
                continue;
            }
            if (pick.allocation().take(job, bytes(job))) {
                spareBytes -= bytes(job);
                taken.add(new Taken(line.remove(), pick.allocation(), mayWait));
                if (!pick.line().key().rules().isOrdered()) {
                    pick.line().passes(job);
                }
                commit.prefetchMove(job);
                commit.rows.payloads.prefetch(job.seq());
                if (mayHaveCheckpoint(job)) {
                    commit.rows.checkpoints.prefetch(job.seq());
                }
            } else {
                refused.put(pick.line().id().queueType(), pick.line().priority());
            }
        }
        return taken;
    }

    private static void begin(Commit commit, Taken taken) {
        // The end of one that was taken before it may have changed it, if it is a later step.
        Job job = MessageRules.applyLifetimeIfExpired(
                commit, commit.job(taken.job().seq()).orElseThrow());
        Instant now = commit.now();
        Payload payload = commit.rows.payloads.get(job.seq());
        String damage = job.spec().options().damage();
        if (payload == null || damage != null) {
            commit.moves.change(
                    job, job.unrunnable(requireNonNullElse(damage, "its input is missing from the store"), now));
        } else if (job.hasExpired(now)) {
            commit.moves.change(job, job.expired(now));
        } else if (!MessageRules.deadLetter(commit, job)) {
            RawJson checkpoint = mayHaveCheckpoint(job) ? commit.rows.checkpoints.get(job.seq()) : null;
            Claimant claimant = taken.allocation().claimant;
            Lease lease = claimant.leaseOf(job, now);
            Job running = commit.moves.start(
                    job,
                    new Owner(claimant.name(), lease),
                    taken.allocation().secret(lease, commit.environment.secrets()));
            taken.allocation()
                    .jobs
                    .add(new Claimed(
                            running,
                            payload,
                            checkpoint,
                            commit.queue(job.spec().queue()).settings().options(),
                            taken.mayWait()));
        }
    }

    private static long bytes(Job job) {
        return job.spec().bytes() + job.bytes() + (mayHaveCheckpoint(job) ? Limits.CHECKPOINT_BYTES : 0);
    }

    private static boolean mayHaveCheckpoint(Job job) {
        return !job.attempts().isEmpty();
    }
}
