package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.job.Batch;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.job.Upstream;
import dev.sluice.job.Upstream.When;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Each step stands as the jobs before it allow. */
final class WorkflowChecks {
    private final Workload workload;

    /** The steps that come after a job which has been deleted, and those of them that lost an outcome by that. */
    private final Set<Long> afterDeleted = new HashSet<>();

    private final Set<Long> afterLostOutcome = new HashSet<>();

    WorkflowChecks(Workload workload) {
        this.workload = workload;
    }

    void check(Change change) {
        for (Job gone : change.deleted()) {
            afterDeleted.addAll(gone.spec().options().next());
            // It may have come to stand in for a spawn in this very commit.
            change.after()
                    .where(job -> job.upstream() != null
                            && ("the job " + gone.id()).equals(job.upstream().deleted()))
                    .forEach(step -> afterDeleted.add(step.seq()));
            // A unique job may have handed its steps to a newer one first.
            if (gone.state() == State.SUCCEEDED
                    || gone.spec().options().unique() == null
                    || (gone.state() == State.FAILED && !change.mayRetry(gone))) {
                afterLostOutcome.addAll(gone.spec().options().next());
            }
        }
        change.started()
                .forEach(
                        job -> require(!afterLostOutcome.contains(job.seq()), "no step starts on partial inputs", job));
        for (Job step : change.after().where(job -> job.upstream() != null)) {
            Batch batch = change.after().batches().get(Ids.seq(step.batch()));
            if (!batch.isBeingRemoved()) {
                List<Job> before =
                        change.after().where(job -> job.spec().options().next().contains(step.seq()));
                checkEdges(change.after(), step, before);
                checkStep(change, step, before.stream().map(Job::state).toList());
            }
        }
    }

    /** What a step comes after is taken from what was sent. Only unique jobs can be among it unasked. */
    private void checkEdges(Snapshot store, Job step, List<Job> before) {
        List<String> named =
                workload.jobs.get(Draft.markOf(step.spec())).after().names();
        for (Job job : store.where(job -> Objects.equals(job.batch(), step.batch()))) {
            String mark = Draft.markOf(job.spec());
            while (workload.jobs.get(mark).spec().options().unique() == null && workload.parents.containsKey(mark)) {
                mark = workload.parents.get(mark);
            }
            require(
                    workload.jobs.get(mark).spec().options().unique() != null
                            || named.contains(mark) == before.contains(job),
                    "a step comes after those that it names, and what they spawn",
                    List.of(step, job));
        }
    }

    private void checkStep(Change change, Job step, List<State> before) {
        long unfinished = before.stream().filter(state -> !state.isFinal()).count();
        int failed = Collections.frequency(before, State.FAILED);
        int cancelled = Collections.frequency(before, State.CANCELLED);
        Upstream counted = step.upstream();
        // Retention takes a job that stood in for a spawn once the step has no more use for it.
        boolean known = !afterDeleted.contains(step.seq());
        List<Object> evidence = List.of(step, before);

        require(
                counted.unfinished() == unfinished
                        && (!known
                                || (counted.failed() == failed
                                        && counted.cancelled() + counted.unneeded() == cancelled)),
                "a step's counts equal the rows before it",
                evidence);
        When when = workload.jobs.get(Draft.markOf(step.spec())).after().when();
        boolean ruledOut = when == When.SUCCEEDED
                ? failed + cancelled > 0
                : when == When.FAILED && known && unfinished + failed == 0;
        boolean bound = change.was(step) == null || change.was(step).attempts().isEmpty();
        if (bound && !step.state().isFinal()) {
            require(
                    !ruledOut && (step.state() == State.BLOCKED) == (unfinished > 0),
                    "a step waits for its turn, and no longer",
                    evidence);
        }
        require(!step.isSkipped() || !known || ruledOut, "a step is skipped only while it is ruled out", evidence);
    }
}
