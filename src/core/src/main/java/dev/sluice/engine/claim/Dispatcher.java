package dev.sluice.engine.claim;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.store.QueueType;
import java.util.ArrayList;
import java.util.Collection;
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

    /** For each type, the queues in which a job might start, the longest unserved first. */
    private final Map<String, Set<String>> startable = new HashMap<>();

    /** The queues whose dispatch fails, and are left out for a while. */
    private final Set<String> leftOut = new HashSet<>();

    public void add(Claimant claimant) {
        claimants.add(claimant);
    }

    public void remove(Claimant claimant) {
        claimants.remove(claimant);
    }

    /** The types of which a job might start. It is a live view. */
    public Set<String> startableTypes() {
        return startable.keySet();
    }

    public void hint(QueueType where) {
        if (!leftOut.contains(where.queue())) {
            startable
                    .computeIfAbsent(where.type(), absent -> new LinkedHashSet<>())
                    .add(where.queue());
        }
    }

    public void leaveOut(String queue) {
        leftOut.add(queue);
        forget(List.of(queue), Map.of());
    }

    public void takeBack(String queue) {
        leftOut.remove(queue);
    }

    /**
     * The queues to start jobs from next.
     *
     * @param anyway whether a commit is due for other reasons. The queue whose turn it is then comes along even if its
     *     claimant is full, since room may come meanwhile, and the commit's own queues must not always get it
     */
    public Set<String> wanted(boolean anyway) {

        Set<String> wanted = new LinkedHashSet<>();
        startable.forEach((type, queues) -> {
            Set<Claimant> ofAny = claimants.ofAnyQueue(type);
            int room = Math.max(
                    Claimants.room(ofAny, QUEUES_AT_ONCE), anyway && queues.size() > 1 && !ofAny.isEmpty() ? 1 : 0);
            queues.stream().limit(room).forEach(wanted::add);
            claimants.named(type, queues).stream()
                    .filter(queue -> queues.contains(queue) && Claimants.room(claimants.naming(type, queue), 1) > 0)
                    .limit(QUEUES_AT_ONCE)
                    .forEach(wanted::add);
        });
        return wanted;
    }

    /** Whether a job might start for it. */
    public boolean hasHopeFor(Claimant claimant) {
        Set<String> named = claimant.queues().names();
        return claimant.types().stream()
                .map(startable::get)
                .anyMatch(queues ->
                        queues != null && (named == null || named.stream().anyMatch(queues::contains)));
    }

    /**
     * Begins one commit's dispatch.
     *
     * @param starts false for a commit that is to start nothing
     */
    public Dispatch dispatch(boolean starts) {
        return new Dispatch(claimants, queue -> starts && !leftOut.contains(queue));
    }

    /** What the other replicas should hear of a dispatch. An old hint is repeated only if its queue has changed. */
    public Set<QueueType> news(Dispatch dispatch, Set<String> changed) {
        Set<QueueType> news = new HashSet<>();
        dispatch.startable()
                .forEach((queue, types) -> types.stream()
                        .filter(type -> changed.contains(queue)
                                || !startable.getOrDefault(type, Set.of()).contains(queue))
                        .forEach(type -> news.add(new QueueType(queue, type))));
        return news;
    }

    /** Hands out the jobs of a dispatch that was committed, and gives those that their claimant did not take. */
    public List<Job> committed(Dispatch dispatch) {
        forget(dispatch.startable().keySet(), dispatch.startable());
        List<Job> unwanted = new ArrayList<>();
        for (Allocation allocation : dispatch.allocations()) {
            allocation.jobs.forEach(started -> toTheBack(started.job().spec()));
            boolean received = (!allocation.jobs.isEmpty() || allocation.isTurnedAway()) && deliver(allocation);
            allocation.keep(received ? allocation.jobs.size() : 0);
            if (!received) {
                allocation.jobs.forEach(started -> unwanted.add(started.job()));
            }
        }
        dispatch.startable().forEach((queue, types) -> types.forEach(type -> hint(new QueueType(queue, type))));
        return unwanted;
    }

    private void toTheBack(JobSpec served) {
        startable.computeIfPresent(
                served.type(), (type, queues) -> queues.remove(served.queue()) && queues.isEmpty() ? null : queues);
    }

    private void forget(Collection<String> queues, Map<String, Set<String>> except) {
        startable.entrySet().removeIf(type -> {
            queues.stream()
                    .filter(queue -> !except.getOrDefault(queue, Set.of()).contains(type.getKey()))
                    .forEach(type.getValue()::remove);
            return type.getValue().isEmpty();
        });
    }

    private static boolean deliver(Allocation allocation) {
        try {
            return allocation.claimant.receive(allocation.jobs);
        } catch (RuntimeException | Error fault) {
            LOG.error("Claimed jobs could not be handed over", fault);
            return false;
        }
    }
}
