package dev.sluice.engine.claim;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.store.QueuePool;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jboss.logging.Logger;

/**
 * Brings claimants and queues together. It remembers where a job might start, so that a commit locks only queues that
 * someone could take a job from. What it remembers is a hint: each commit decides by the rows that it holds. Only the
 * engine's thread touches it.
 */
public final class Dispatcher {
    private static final Logger LOG = Logger.getLogger(Dispatcher.class);
    private static final int QUEUES_AT_ONCE = 128;

    private final Claimants claimants = new Claimants();
    private final List<Claimant> standing = new ArrayList<>();

    /** For each pool, the queues in which a job might start, the longest unserved first. */
    private final Map<String, Set<String>> startable = new HashMap<>();

    /** The queues whose deals fail, and are left out for a while. */
    private final Set<String> suspended = new HashSet<>();

    /** Adds a claimant that asks for as long as the process lives. */
    public void serve(Claimant claimant) {
        standing.add(claimant);
        claimants.add(claimant);
    }

    public void add(Poll poll) {
        claimants.add(poll);
    }

    public void remove(Poll poll) {
        claimants.remove(poll);
    }

    public void hint(QueuePool where) {
        if (!suspended.contains(where.queue())) {
            startable
                    .computeIfAbsent(where.pool(), absent -> new LinkedHashSet<>())
                    .add(where.queue());
        }
    }

    public void suspend(String queue) {
        suspended.add(queue);
        forget(List.of(queue), Map.of());
    }

    public void resume(String queue) {
        suspended.remove(queue);
    }

    /**
     * The queues to deal from next.
     *
     * @param anyway whether a commit is due for other reasons. The queue whose turn it is then comes along even if its
     *     lane is full, since room may come meanwhile, and the commit's own queues must not always get it
     */
    public Set<String> wanted(boolean anyway) {
        // Before their room is looked at, so that room which comes after the look wakes the engine.
        standing.forEach(claimant -> claimant.awaited(!Collections.disjoint(claimant.pools(), startable.keySet())));
        Set<String> wanted = new LinkedHashSet<>();
        startable.forEach((pool, queues) -> {
            Set<Claimant> ofAny = claimants.ofAnyQueue(pool);
            int room = Math.max(
                    Claimants.room(ofAny, QUEUES_AT_ONCE), anyway && queues.size() > 1 && !ofAny.isEmpty() ? 1 : 0);
            queues.stream().limit(room).forEach(wanted::add);
            claimants.named(pool, queues).stream()
                    .filter(queue -> queues.contains(queue) && Claimants.room(claimants.naming(pool, queue), 1) > 0)
                    .limit(QUEUES_AT_ONCE)
                    .forEach(wanted::add);
        });
        return wanted;
    }

    /** Whether a job might start for it. */
    public boolean hasHopeFor(Claimant claimant) {
        Set<String> named = claimant.queues().names();
        return claimant.pools().stream()
                .map(startable::get)
                .anyMatch(queues ->
                        queues != null && (named == null || named.stream().anyMatch(queues::contains)));
    }

    /**
     * Begins one commit's deal.
     *
     * @param deals false for a commit that is to start nothing
     */
    public Round round(boolean deals) {
        return new Round(claimants, queue -> deals && !suspended.contains(queue));
    }

    /** What the other replicas should hear of a round. An old hint is repeated only if its queue has changed. */
    public Set<QueuePool> news(Round round, Set<String> changed) {
        Set<QueuePool> news = new HashSet<>();
        round.startable()
                .forEach((queue, pools) -> pools.stream()
                        .filter(pool -> changed.contains(queue)
                                || !startable.getOrDefault(pool, Set.of()).contains(queue))
                        .forEach(pool -> news.add(new QueuePool(queue, pool))));
        return news;
    }

    /** Hands out the jobs of a round that was committed, and gives those that their claimant did not take. */
    public List<Job> committed(Round round) {
        forget(round.startable().keySet(), round.startable());
        List<Job> unwanted = new ArrayList<>();
        for (Hand hand : round.hands()) {
            hand.jobs.forEach(started -> toTheBack(started.job().spec()));
            boolean received = !hand.jobs.isEmpty() && deliver(hand);
            hand.keep(received ? hand.jobs.size() : 0);
            if (!received) {
                hand.jobs.forEach(started -> unwanted.add(started.job()));
            }
        }
        round.startable().forEach((queue, pools) -> pools.forEach(pool -> hint(new QueuePool(queue, pool))));
        return unwanted;
    }

    private void toTheBack(JobSpec served) {
        startable.computeIfPresent(
                served.pool(), (pool, queues) -> queues.remove(served.queue()) && queues.isEmpty() ? null : queues);
    }

    private void forget(Collection<String> queues, Map<String, Set<String>> except) {
        startable.entrySet().removeIf(pool -> {
            queues.stream()
                    .filter(queue -> !except.getOrDefault(queue, Set.of()).contains(pool.getKey()))
                    .forEach(pool.getValue()::remove);
            return pool.getValue().isEmpty();
        });
    }

    private static boolean deliver(Hand hand) {
        try {
            return hand.claimant.receive(hand.jobs);
        } catch (RuntimeException | Error fault) {
            LOG.error("Claimed jobs could not be handed over", fault);
            return false;
        }
    }
}
