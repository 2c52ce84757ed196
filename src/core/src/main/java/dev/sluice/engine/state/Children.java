package dev.sluice.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Limits;
import dev.sluice.job.NewJob;
import dev.sluice.job.Parents;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.StepEntry;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.Backlog;
import dev.sluice.store.StepTable;
import dev.sluice.store.StoredKey;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs that durable functions start: it stores and joins them, and carries each end up to a parent or down to a child. */
final class Children {
    private static final int READ_AT_ONCE = 256;

    /** How many jobs above a parent are asked whether its child would wait for them. */
    private static final int MOST_ANCESTORS = 100;

    private final Commit commit;

    /** The parents whose end is being carried down. A chain may be too long for the stack. */
    private final Deque<Job> ended = new ArrayDeque<>();

    /** The job whose spawn is being stored. */
    private @Nullable Job spared;

    Children(Commit commit) {
        this.commit = commit;
    }

    /** Stores a child if it has room, or finds the job that it is a duplicate of. */
    StepEntry start(Job parent, StepEntry entry, NewJob child) {
        JobSpec spec = child.spec();
        Demand demand;
        try {
            demand = commit.intake.check(List.of(child), null);
            refuseIfBehind(parent, spec);
            refuseIfCrowded(parent, child);
        } catch (Refusal refusal) {
            return refused(
                    entry, refusal.shownTo(QueueScope.of(List.of(spec.queue()))).getMessage(), commit.now());
        }
        // One that gives its input to a duplicate can move that to another key.
        boolean needsRoom = !demand.isEmpty() || !demand.byKey().isEmpty();
        if (needsRoom && !commit.room.fitsChild(parent, spec.queue(), spec.key())) {
            return entry.awaiting(spec.key() == null ? List.of(spec.queue()) : List.of(spec.queue(), spec.key()));
        }
        Job stored = commit.intake.add(child.with(spec.with(spec.options().with(Parents.of(parent)))
                .in(parent.spec().trace())));
        if (!stored.isChildOf(parent)) {
            commit.moves.change(stored, stored.with(stored.parents().with(parent.seq())));
        }
        return entry.awaiting(List.of()).succeeded(Json.write(stored.id()), commit.now());
    }

    static StepEntry refused(StepEntry start, String why, Instant now) {
        return start.failed("its child was refused: " + why, now);
    }

    /** Ends a join once all its children have. */
    StepEntry join(Job parent, StepEntry join) {
        if (lastUnfinished(parent, join).isPresent()) {
            return join;
        }
        for (String id : join.awaits()) {
            Job child = child(parent, id).orElse(null);
            if (child == null) {
                return join.failed("the child " + id + " was deleted, or this job did not start it", commit.now());
            } else if (child.state() != State.SUCCEEDED) {
                String how = child.state() == State.FAILED ? " failed" : " was cancelled";
                return join.failed(
                        "the child " + id + how + (child.error() == null ? "" : ": " + child.error()), commit.now());
            }
        }
        return join.succeeded(results(join), commit.now());
    }

    /** Children mostly end in their order, so a parent that waits for this one is seldom woken to wait for another. */
    Optional<String> lastUnfinished(Job parent, StepEntry join) {
        List<String> ids = join.awaits();
        for (int end = ids.size(); end > 0; end -= READ_AT_ONCE) {
            List<String> some = ids.subList(Math.max(0, end - READ_AT_ONCE), end);
            load(some);
            Optional<String> last = some.stream()
                    .filter(id -> child(parent, id)
                            .filter(child -> !child.state().isFinal())
                            .isPresent())
                    .reduce((earlier, later) -> later);
            if (last.isPresent()) {
                return last;
            }
        }
        return Optional.empty();
    }

    /** A job has become final. */
    void finished(Job job) {
        for (long seq : job.parents().joiners()) {
            commit.job(seq)
                    .filter(parent -> parent.steps().waits().stream()
                            .anyMatch(wait -> job.id().equals(wait.child())))
                    .ifPresent(parent -> commit.moves.change(parent, parent.woken(commit.now())));
        }
        if (job.steps().children() == 0 || job.state() == State.FAILED) {
            return;
        }
        ended.add(job);
        if (ended.size() == 1) {
            for (; !ended.isEmpty(); ended.remove()) {
                carryDown(ended.element());
            }
        }
    }

    /** A spawn can replace a job above the one that spawns. That cancel must not reach a job which is about to succeed. */
    void sparing(Job spawning, Runnable spawn) {
        spared = spawning;
        try {
            spawn.run();
        } finally {
            spared = null;
        }
    }

    /** Leaves a job's children to their retention, since it will never join them. */
    void releaseAll(Job parent) {
        if (parent.steps().children() > 0) {
            leave(parent, idsOf(starts(parent)));
        }
    }

    /** As {@link #releaseAll}, for the children of entries that have just gone. */
    void release(Job parent, List<StepEntry> gone) {
        List<String> ids = new ArrayList<>(idsOf(gone.stream()));
        if (!ids.isEmpty()) {
            // Under a unique name, an entry that stays may have the same child.
            ids.removeAll(Set.copyOf(idsOf(starts(parent))));
            leave(parent, ids);
        }
    }

    /** A parent, and the nearest of the unfinished jobs above it, which may all come to wait for its child. */
    List<Job> lineage(Job parent) {
        List<Job> above = new ArrayList<>(List.of(parent));
        for (int i = 0; i < above.size(); i++) {
            above.get(i).parents().joiners().stream()
                    .flatMap(seq -> commit.job(seq).stream())
                    .filter(joiner -> !joiner.state().isFinal())
                    .limit(MOST_ANCESTORS - above.size())
                    .forEach(above::add);
        }
        return above;
    }

    private void carryDown(Job parent) {
        if (parent.state() == State.SUCCEEDED) {
            releaseAll(parent);
            return;
        }
        List<String> ids = idsOf(starts(parent));
        load(ids);
        for (String id : ids) {
            commit.job(id)
                    .filter(child -> parent.id().equals(child.parents().first())
                            && !child.state().isFinal()
                            && (spared == null || spared.seq() != child.seq()))
                    .ifPresent(commit.moves::cancel);
        }
    }

    private void leave(Job parent, List<String> ids) {
        load(ids);
        for (String id : ids) {
            child(parent, id)
                    .ifPresent(child ->
                            commit.moves.save(child, child.with(child.parents().without(parent.seq()))));
        }
    }

    /** It stops reading past the limit of an entry, which then refuses what it gives. */
    private RawJson results(StepEntry join) {
        Map<Long, String> found = new HashMap<>();
        Iterator<Map.Entry<Long, RawJson>> stored = commit.flushed()
                .results()
                .scanRows(join.awaits().stream().map(Ids::seq))
                .iterator();
        for (long bytes = 0; bytes <= Limits.STEP_BYTES && stored.hasNext(); ) {
            Map.Entry<Long, RawJson> result = stored.next();
            found.put(result.getKey(), result.getValue().toString());
            bytes += result.getValue().bytes().length;
        }
        StringJoiner list = new StringJoiner(",", "[", "]");
        for (int i = 0; i < join.awaits().size() && list.length() <= Limits.STEP_BYTES; i++) {
            list.add(found.getOrDefault(Ids.seq(join.awaits().get(i)), "null"));
        }
        return new RawJson(list.toString().getBytes(UTF_8));
    }

    /** A join of such a child would never end. */
    private void refuseIfBehind(Job parent, JobSpec child) {
        boolean ordered =
                commit.queue(child.queue()).key(child.keyOrNone()).rules().isOrdered();
        Optional<Backlog.Unique> name = Backlog.Unique.of(child);
        for (Job job : ordered || name.isPresent() ? lineage(parent) : List.<Job>of()) {
            String who = job.seq() == parent.seq() ? "its own parent" : "the job " + job.id() + " above its parent";
            if (name.isPresent() && name.equals(Backlog.Unique.of(job.spec()))) {
                throw Refusal.invalid("it could only run after " + who + ", which has the same unique name, \""
                        + name.get().name() + "\"; give it another");
            } else if (ordered && StoredKey.Id.of(child).equals(StoredKey.Id.of(job.spec()))) {
                throw Refusal.invalid(
                        "it could only run after " + who + ", which is before it in the order of the key \""
                                + child.key() + "\"; give it another key or queue");
            }
        }
    }

    private void refuseIfCrowded(Job parent, NewJob child) {
        commit.moves
                .names
                .standIn(child, null)
                .filter(holder ->
                        !holder.isChildOf(parent) && holder.parents().joiners().size() >= Limits.JOINERS)
                .ifPresent(holder -> {
                    throw Refusal.tooLarge("the job " + holder.id() + " has the same unique name, and " + Limits.JOINERS
                            + " parents already");
                });
    }

    private Optional<Job> child(Job parent, String id) {
        return commit.job(id).filter(job -> job.isChildOf(parent));
    }

    private Stream<StepEntry> starts(Job parent) {
        StepTable steps = commit.flushed().steps();
        return steps.scan(steps.starts(parent.seq()).stream());
    }

    private static List<String> idsOf(Stream<StepEntry> entries) {
        return entries.flatMap(entry -> Stream.ofNullable(entry.child())).toList();
    }

    /** Reads jobs together, however large they are. */
    private void load(List<String> ids) {
        commit.weigh((long) ids.size() * NewJob.OVERHEAD_BYTES);
        commit.stored().jobs().scan(ids.stream().map(Ids::seq)).forEach(job -> commit.rows.jobs.adopt(job.seq(), job));
        ids.forEach(commit::prefetchJob);
    }
}
