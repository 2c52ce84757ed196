package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.job.Job;
import dev.sluice.job.NewJob;
import dev.sluice.job.State;
import dev.sluice.job.Upstream;
import dev.sluice.job.Upstream.When;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Each step stands as the jobs before it allow. What it comes after is taken from what was sent, not from the store. */
final class WorkflowChecks {
    private final Workload workload;

    /** The marks of the jobs that have been stored, by their parent's. */
    private final Map<String, Set<String>> children = new HashMap<>();

    WorkflowChecks(Workload workload) {
        this.workload = workload;
    }

    void check(Change change) {
        Map<String, Job> byMark = new HashMap<>();
        change.after().jobs().values().forEach(job -> byMark.put(Draft.markOf(job.spec()), job));
        for (Job job : change.added()) {
            String mark = Draft.markOf(job.spec());
            String parent = workload.parents.get(mark);
            if (parent != null) {
                children.computeIfAbsent(parent, absent -> new HashSet<>()).add(mark);
                Job spawner = byMark.get(parent);
                require(
                        spawner == null
                                || (spawner.state() == State.SUCCEEDED && Objects.equals(spawner.batch(), job.batch())),
                        "a spawn joins its parent's batch as that succeeds",
                        job);
            }
        }
        for (Job step : change.after().where(job -> job.upstream() != null)) {
            NewJob.After after = workload.jobs.get(Draft.markOf(step.spec())).after();
            // A job that has been deleted was final, but how is no longer known.
            List<State> before = after.names().stream()
                    .flatMap(this::withOffspring)
                    .map(mark -> byMark.containsKey(mark) ? byMark.get(mark).state() : null)
                    .toList();
            checkStep(change, step, after.when(), before);
        }
    }

    private static void checkStep(Change change, Job step, When when, List<State> before) {
        long unfinished = before.stream()
                .filter(state -> state != null && !state.isFinal())
                .count();
        int failed = Collections.frequency(before, State.FAILED);
        int cancelled = Collections.frequency(before, State.CANCELLED);
        boolean known = Collections.frequency(before, null) == 0;
        Upstream counted = step.upstream();
        List<Object> evidence = List.of(step, before);
        require(
                counted.unfinished() == unfinished
                        && (!known || (counted.failed() == failed && counted.cancelled() == cancelled)),
                "a step's counts equal the rows before it",
                evidence);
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

    private Stream<String> withOffspring(String mark) {
        return Stream.concat(
                Stream.of(mark), children.getOrDefault(mark, Set.of()).stream().flatMap(this::withOffspring));
    }
}
