package dev.sluice.engine.claim;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.DeadLetters;
import dev.sluice.engine.state.Heads;
import dev.sluice.engine.state.Lifetimes;
import dev.sluice.engine.state.Line;
import dev.sluice.engine.state.QueueState;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Limits;
import dev.sluice.job.Payload;
import dev.sluice.job.RawJson;
import dev.sluice.store.Backlog.ReadyLine;
import dev.sluice.store.QueuePool;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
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
public final class Round {
    private static final long MOST_BYTES = 8L * Limits.MIB;

    private record Taken(Job job, Hand hand) {}

    private final Claimants claimants;
    private final Predicate<String> isDealt;
    private final Map<Claimant, Hand> hands = new LinkedHashMap<>();
    private final Map<String, Deal> deals = new LinkedHashMap<>();
    private final Map<String, Set<String>> startable = new HashMap<>();
    private final Map<String, Instant> rateOpensAt = new HashMap<>();

    Round(Claimants claimants, Predicate<String> isDealt) {
        this.claimants = claimants;
        this.isDealt = isDealt;
    }

    /**
     * Starts the jobs.
     *
     * @param first the queues that have waited longest, which are served before the others of the commit
     */
    public void play(Commit commit, Collection<String> first) {
        Stream.concat(first.stream().map(commit::queue), commit.queues().stream())
                .filter(queue -> queue.counts().queued() > 0 && isDealt.test(queue.name()))
                .distinct()
                .limit(commit.atOnce(Integer.MAX_VALUE))
                .forEach(queue -> deals.put(queue.name(), new Deal(queue, this, commit)));
        if (deals.isEmpty()) {
            return;
        }
        readLines(commit);
        Heads.findInOrder(
                commit,
                deals.values().stream().mapToInt(Deal::jobsOfOneKey).max().orElse(1));
        List<Deal.Pick> picks = new ArrayList<>();
        deals.values().forEach(deal -> deal.plan(picks));
        take(commit, picks).forEach(taken -> start(commit, taken));
    }

    /** Notes what is left to start, once the commit is closed. */
    public void review(Commit commit) {
        for (QueueState queue : commit.queues()) {
            Deal deal = deals.get(queue.name());
            startable.put(queue.name(), (deal != null ? deal : new Deal(queue, this, commit)).startablePools());
            Instant opensAt = queue.counts().queued() == 0 ? null : queue.gate().until();
            if (opensAt != null) {
                rateOpensAt.put(queue.name(), opensAt);
            }
        }
    }

    /** The queues that it dealt from. */
    public Set<String> queues() {
        return deals.keySet();
    }

    /** The queues whose rate alone keeps their jobs waiting. */
    public Map<String, Instant> rateOpensAt() {
        return rateOpensAt;
    }

    /** For each queue of the commit, the pools in which a job might start. */
    Map<String, Set<String>> startable() {
        return startable;
    }

    /** Its commit did not go through, as far as is known. Gives the jobs that it would have started. */
    public List<Job> abandon() {
        hands.values().forEach(hand -> hand.keep(0));
        return hands.values().stream()
                .flatMap(hand -> hand.jobs.stream())
                .map(Claimed::job)
                .toList();
    }

    Collection<Hand> hands() {
        return hands.values();
    }

    Takers takers(String pool, String queue) {
        return new Takers(claimants.of(pool, queue), claimant -> hands.computeIfAbsent(claimant, Hand::new));
    }

    private void readLines(Commit commit) {
        Map<QueuePool, Integer> pages = new HashMap<>();
        deals.values().forEach(deal -> deal.ask(pages));
        List<ReadyLine> lines = commit.stored().backlog().ready(pages).get();
        lines.forEach(line -> commit.expectKey(line.id().key()));
        Map<QueuePool, List<ReadyLine>> found =
                lines.stream().collect(Collectors.groupingBy(line -> line.id().queuePool()));
        pages.forEach((page, asked) ->
                requireNonNull(deals.get(page.queue())).read(page.pool(), found.getOrDefault(page, List.of()), asked));
    }

    /** Finds the jobs that the picks stand for, and sets room aside for as many as memory allows. */
    private static List<Taken> take(Commit commit, List<Deal.Pick> picks) {
        Map<Line, Integer> unordered = new HashMap<>();
        Map<Line, Deque<Job>> heads = new HashMap<>();
        for (Deal.Pick pick : picks) {
            if (pick.line().key().rules().isOrdered()) {
                heads.computeIfAbsent(
                        pick.line(), line -> new ArrayDeque<>(line.key().inOrder()));
            } else {
                unordered.merge(pick.line(), 1, Integer::sum);
            }
        }
        heads.putAll(Heads.ofLines(commit, unordered));
        List<Taken> taken = new ArrayList<>(picks.size());
        long spareBytes = MOST_BYTES;
        for (Deal.Pick pick : picks) {
            Deque<Job> line = requireNonNull(heads.get(pick.line()));
            Job job = line.peek();
            if (job != null && spareBytes > 0 && pick.hand().take(job, bytes(job))) {
                spareBytes -= bytes(job);
                taken.add(new Taken(line.remove(), pick.hand()));
                commit.expectMove(job);
                commit.rows().payloads.want(job.seq());
                if (mayHaveCheckpoint(job)) {
                    commit.rows().checkpoints.want(job.seq());
                }
            }
        }
        return taken;
    }

    private static void start(Commit commit, Taken taken) {
        // The end of one that was taken before it may have changed it, if it is a later step.
        Job job = Lifetimes.applyIfExpired(commit, commit.job(taken.job().seq()).orElseThrow());
        Instant now = commit.now();
        Payload payload = commit.rows().payloads.get(job.seq());
        String damage = job.spec().options().damage();
        if (payload == null || damage != null) {
            commit.moves()
                    .change(
                            job,
                            job.unrunnable(requireNonNullElse(damage, "its input is missing from the store"), now));
        } else if (job.hasExpired(now)) {
            commit.moves().change(job, job.expired(now));
        } else if (!DeadLetters.divert(commit, job)) {
            RawJson checkpoint =
                    mayHaveCheckpoint(job) ? commit.rows().checkpoints.get(job.seq()) : null;
            Job running = commit.moves().start(job, taken.hand().claimant.ownerOf(job, now));
            taken.hand()
                    .jobs
                    .add(new Claimed(
                            running,
                            payload,
                            checkpoint,
                            commit.queue(job.spec().queue()).settings().options()));
        }
    }

    private static long bytes(Job job) {
        return job.spec().bytes() + job.bytes() + (mayHaveCheckpoint(job) ? Limits.CHECKPOINT_BYTES : 0);
    }

    private static boolean mayHaveCheckpoint(Job job) {
        return !job.attempts().isEmpty() && JobSpec.isWorkers(job.spec().pool());
    }
}
