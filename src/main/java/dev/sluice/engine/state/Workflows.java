package dev.sluice.engine.state;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.State;
import dev.sluice.job.Upstream;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.JobFilter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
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
            expectNext(level.stream().map(Transition::after).toList(), depth);
            List<Transition> following = new ArrayList<>();
            for (Transition moved : level) {
                State was = requireNonNull(moved.before()).state();
                String cause = cause(after, moved.after());
                forEachStep(moved.after().spec().options().next(), (step, upstream) -> {
                    Upstream counted = upstream.plus(was, -1).plus(moved.after().state(), 1);
                    Job saved = commit.moves().save(step, step.following(counted, cause, commit.now()));
                    if (reachesLaterSteps(step, saved)) {
                        following.add(new Transition(step, saved));
                    }
                });
            }
            level = following;
        }
    }

    /** Makes steps wait for more jobs, while they still wait for those jobs' parent. */
    void awaitToo(List<Long> steps, List<Job> spawned) {
        List<Long> seqs = spawned.stream().map(Job::seq).distinct().toList();
        forEachStep(steps, (step, upstream) -> {
            seqs.forEach(seq -> commit.rows().newEdges.add(new EdgeTable.Edge(step.seq(), seq, null)));
            commit.moves().save(step, step.following(upstream.plus(State.QUEUED, seqs.size()), "", commit.now()));
        });
    }

    /** The room for a job, and for the steps after it that were skipped. */
    Demand demandToReopen(Job job) {
        Demand demand = new Demand();
        Set<Long> seen = new HashSet<>();
        List<Job> level = List.of(job);
        for (int depth = 0; !level.isEmpty(); depth++) {
            expectNext(level, depth);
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

    private void expectNext(List<Job> level, int depth) {
        String batch = level.get(0).batch();
        if (depth == DEEP && batch != null) {
            commit.adopt(commit.stored().jobs().list(JobFilter.membersOf(batch, null), Long.MAX_VALUE, MOST_LOADED))
                    .forEach(commit::expectMove);
        }
        level.forEach(job ->
                job.spec().options().next().forEach(step -> commit.rows().jobs.want(step, commit::expectMove)));
    }

    /** A step may have been deleted. */
    private void forEachStep(List<Long> steps, BiConsumer<Job, Upstream> action) {
        for (long seq : steps) {
            commit.job(seq).ifPresent(step -> {
                if (step.upstream() != null) {
                    action.accept(step, step.upstream());
                }
            });
        }
    }

    private static boolean reachesLaterSteps(Job before, Job after) {
        return before.state().isFinal() != after.state().isFinal()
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
