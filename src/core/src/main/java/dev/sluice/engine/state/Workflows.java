package dev.sluice.engine.state;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Batch;
import dev.sluice.job.Conclusion;
import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.Limits;
import dev.sluice.job.State;
import dev.sluice.job.Upstream;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.JobFilter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Carries a job's end, or its reopening, on to the steps that come after it. The cost is that of the edges followed. */
final class Workflows {
    /** A walk this deep loads the whole batch, rather than take a round trip for every further step. */
    private static final int DEEP = 32;

    private static final int MOST_LOADED = 2 * Limits.BATCH_JOBS;

    private final Commit commit;

    Workflows(Commit commit) {
        this.commit = commit;
    }

    void follow(Job before, Job after) {
        if (!reachesLaterSteps(before, after)) {
            return;
        }
        List<Transition> level = List.of(new Transition(before, after));
        for (int depth = 0; !level.isEmpty(); depth++) {
            prefetchNext(level.stream().map(Transition::after).toList(), depth);
            List<Transition> following = new ArrayList<>();
            for (Transition moved : level) {
                Conclusion was = Conclusion.of(requireNonNull(moved.before()));
                String cause = cause(after, moved.after());
                forEachStep(moved.after().spec().options().next(), (step, upstream) -> {
                    Upstream counted = upstream.plus(was, -1).plus(Conclusion.of(moved.after()), 1);
                    Job saved = commit.moves.save(step, step.following(counted, cause, commit.now()));
                    if (reachesLaterSteps(step, saved)) {
                        following.add(new Transition(step, saved));
                    }
                });
            }
            level = following;
        }
    }

    /**
     * Makes the steps after a job that is unfinished wait for others too.
     *
     * @param others by their {@linkplain EdgeTable.Edge#place place}. Those that are new have the steps in their options
     */
    void awaitToo(List<Long> steps, Map<Long, Job> others) {
        Map<Long, Integer> more = new HashMap<>();
        others.forEach((place, found) -> {
            Job other = commit.job(found.seq()).orElseThrow();
            if (other.state().isFinal()) {
                // A later job of the same spawn has replaced it.
                return;
            }
            JobOptions options = other.spec().options();
            Set<Long> next = new LinkedHashSet<>(options.next());
            for (long step : steps) {
                if ((next.add(step) || place == other.seq()) && commit.job(step).isPresent()) {
                    commit.rows.newEdges.add(new EdgeTable.Edge(step, place, other.seq(), null));
                    more.merge(step, 1, Integer::sum);
                }
            }
            if (next.size() > options.next().size()) {
                commit.moves.save(other, other.with(options.asStep(options.name(), List.copyOf(next))));
            }
        });
        forEachStep(steps, (step, upstream) -> count(step, upstream, more.getOrDefault(step.seq(), 0)));
    }

    /** Makes the steps after a job that is ending wait for another in its place. Gives the job without them. */
    Job handOver(Job old, Job newer) {
        JobOptions options = old.spec().options();
        if (options.next().isEmpty()) {
            return old;
        }
        awaitToo(options.next(), Map.of(commit.nextSeq(), newer));
        forEachStep(options.next(), (step, upstream) -> {
            commit.flushed().edges().remove(step.seq(), old.seq());
            count(step, upstream, -1);
        });
        return old.with(options.asStep(options.name(), List.of()));
    }

    /** Keeps the steps after a job that is being deleted from running without its outcome. */
    void lose(Job deleted) {
        forEachStep(deleted.spec().options().next(), (step, upstream) -> {
            if (Conclusion.of(step).mayRun()) {
                commit.moves.change(step, step.following(upstream.without(called(deleted)), "", commit.now()));
            }
        });
    }

    /** A batch, other than the job's own, with a step that may yet need the job's outcome. */
    Optional<Batch> needing(Job job) {
        List<Job> steps = new ArrayList<>();
        if (!isGivenStep(job)) {
            forEachStep(job.spec().options().next(), (step, upstream) -> steps.add(step));
        }
        return steps.stream()
                .filter(step -> Conclusion.of(step).mayRun())
                .findFirst()
                .flatMap(commit.moves::batchOf);
    }

    /** The room for a job, and for the steps after it that were skipped. */
    Demand demandToReopen(Job job) {
        Demand demand = new Demand();
        Set<Long> seen = new HashSet<>();
        List<Job> level = List.of(job);
        for (int depth = 0; !level.isEmpty(); depth++) {
            prefetchNext(level, depth);
            List<Job> following = new ArrayList<>();
            for (Job reopened : level) {
                demand.add(reopened.spec(), 0);
                forEachStep(reopened.spec().options().next(), (step, upstream) -> {
                    if (step.isSkipped() && seen.add(step.seq())) {
                        following.add(step);
                    }
                });
            }
            level = following;
        }
        return demand;
    }

    /** One that was sent with its batch has no steps outside that, and may have thousands within. */
    private boolean isGivenStep(Job job) {
        JobOptions options = job.spec().options();
        return options.unique() == null
                && options.name() != null
                && commit.moves
                        .batchOf(job)
                        .filter(batch -> batch.createdAt().equals(job.createdAt()))
                        .isPresent();
    }

    private void prefetchNext(List<Job> level, int depth) {
        String batch = level.get(0).batch();
        if (depth == DEEP && batch != null && commit.isDivisible()) {
            commit.adopt(commit.stored().jobs().list(JobFilter.membersOf(batch, null), Long.MAX_VALUE, MOST_LOADED))
                    .forEach(commit::prefetchMove);
        }
        level.forEach(job ->
                job.spec().options().next().forEach(step -> commit.rows.jobs.prefetch(step, commit::prefetchMove)));
    }

    private void count(Job step, Upstream upstream, int unfinished) {
        commit.moves.save(step, step.following(upstream.plus(Conclusion.UNFINISHED, unfinished), "", commit.now()));
    }

    /** A step may have been deleted, or be on its way out with its batch. */
    private void forEachStep(List<Long> steps, BiConsumer<Job, Upstream> action) {
        for (long seq : steps) {
            commit.job(seq).ifPresent(step -> {
                if (step.upstream() != null
                        && commit.moves
                                .batchOf(step)
                                .filter(Batch::isBeingRemoved)
                                .isEmpty()) {
                    action.accept(step, step.upstream());
                }
            });
        }
    }

    private static boolean reachesLaterSteps(Job before, Job after) {
        return Conclusion.of(before) != Conclusion.of(after)
                && !after.spec().options().next().isEmpty();
    }

    private static String cause(Job first, Job nearest) {
        String cause = called(first)
                + (first.state() == State.CANCELLED ? " was " : " ")
                + first.state().label();
        return first.id().equals(nearest.id()) ? cause : cause + ", which ruled out " + called(nearest);
    }

    private static String called(Job job) {
        String name = job.spec().options().name();
        return name == null ? "the job " + job.id() : "the step \"" + name + "\"";
    }
}
