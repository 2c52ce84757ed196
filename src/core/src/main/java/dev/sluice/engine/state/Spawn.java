package dev.sluice.engine.state;

import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Limits;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.RetryPolicy;
import dev.sluice.job.Times;
import dev.sluice.store.StoredKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Stores the children of a job that succeeds, if they fit. A spawn never waits for room, since the jobs that would make room
 * may all be parents. So it may fill a queue or a key to twice its capacity, and past that the parent runs again later.
 */
public final class Spawn {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final Commit commit;
    private final Job parent;
    private final Outcome success;

    private Spawn(Commit commit, Job parent, Outcome success) {
        this.commit = commit;
        this.parent = parent;
        this.success = success;
    }

    /** Gives the parent's outcome: its success if the children are stored, and else one that says why not. */
    public static Outcome store(Commit commit, Job parent, Outcome success, List<NewJob> children) {
        Optional<Outcome> obstacle = new Spawn(commit, parent, success).obstacle(children);
        if (obstacle.isEmpty()) {
            commit.moves.children.sparing(parent, () -> commit.intake.spawn(parent, children));
        }
        return obstacle.orElse(success);
    }

    /**
     * What the spawn asks of a queue, or of one of its keys.
     *
     * @param others the unfinished jobs there once the parent has left
     */
    private record Share(QueueState queue, String place, int capacity, int jobs, long others, boolean behindParent) {
        boolean fitsBeside(long unfinished) {
            return unfinished + jobs <= 2L * capacity;
        }

        String overflow() {
            return "its spawn of " + jobs + " jobs would fill " + place + " past twice its capacity of " + capacity;
        }
    }

    private Optional<Outcome> obstacle(List<NewJob> children) {
        Demand demand = commit.intake.check(children, "spawn", parent);
        long edges = (long) children.size() * parent.spec().options().next().size();
        if (commit.moves.batchOf(parent).map(Batch::edges).orElse(0) + edges > Limits.EDGES) {
            return Optional.of(failed("its spawn would give the workflow more than " + Limits.EDGES + " edges", true));
        }
        List<Share> shares = shares(demand);
        return shares.stream()
                .filter(share -> !share.fitsBeside(share.behindParent ? share.others : 0))
                .findFirst()
                .map(share -> failed(share.overflow() + ", so it can never fit; spawn fewer, or raise that", true))
                .or(() -> shares.stream()
                        .filter(share -> !share.fitsBeside(share.others))
                        .findFirst()
                        .map(share -> later(share.queue, share.overflow())))
                .or(() -> History.makeRoom(commit, demand.bytes())
                        ? Optional.empty()
                        : Optional.of(later(
                                commit.queue(parent.spec().queue()), "its spawn does not fit in the memory store")));
    }

    private List<Share> shares(Demand demand) {
        JobSpec own = parent.spec();
        List<Share> shares = new ArrayList<>();
        demand.byQueue().forEach((name, jobs) -> {
            QueueState queue = commit.queue(name);
            long others = queue.counts().active() - (name.equals(own.queue()) && own.callback() == null ? 1 : 0);
            shares.add(new Share(
                    queue, "the queue " + name, queue.settings().limits().capacity(), jobs, others, false));
        });
        demand.byKey().forEach((id, jobs) -> {
            QueueState queue = commit.queue(id.queue());
            KeyState key = queue.key(id.key());
            Integer capacity = key.rules().capacity();
            boolean isOwn = id.equals(StoredKey.Id.of(own));
            if (capacity != null) {
                String place = "the key \"" + id.key() + "\" of the queue " + id.queue();
                shares.add(new Share(
                        queue,
                        place,
                        capacity,
                        jobs,
                        key.counts().active() - (isOwn ? 1 : 0),
                        isOwn && key.rules().isOrdered()));
            }
        });
        return shares;
    }

    /**
     * It costs no attempt while the queue drains. One in which no job ends may hold nothing but parents, and then only their
     * failure makes room. Jobs that could run there get as long to end as the parent would.
     */
    private Outcome later(QueueState queue, String why) {
        long working = queue.counts().queued()
                + queue.counts().running()
                - (queue.name().equals(parent.spec().queue()) ? 1 : 0);
        Duration patience = LONGEST_PAUSE.plus(working > 0 ? parent.spec().timeout() : Duration.ZERO);
        if (queue.fullSince().plus(patience).isBefore(commit.now())) {
            return failed(
                    why + ", and no job of the queue " + queue.name() + " has ended for " + Times.text(patience),
                    false);
        }
        RetryPolicy pauses = new RetryPolicy(Limits.ATTEMPTS, FIRST_PAUSE, LONGEST_PAUSE);
        return new Outcome.Released(why, pauses.waitAfter(parent.claim().attempt(), null, commit.environment.random()));
    }

    private Outcome failed(String why, boolean forGood) {
        return new Outcome.Failed(why, forGood, null, success.result());
    }
}
