package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.State;
import dev.sluice.store.Backlog.Unique;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** What a job spawns is stored as it succeeds, and the steps after it wait for whatever does that work. */
final class SpawnChecks {
    /** The jobs that stood in for duplicates, by the steps that must wait for them. */
    private final Map<Long, Set<Long>> standIns = new HashMap<>();

    private final Workload workload;

    SpawnChecks(Workload workload) {
        this.workload = workload;
    }

    void check(Change change) {
        for (Job parent : change.after().where(job -> job.state() == State.SUCCEEDED)) {
            if (change.ended(parent).isPresent() && change.after().results().containsKey(parent.seq())) {
                workload.spawns
                        .getOrDefault(parent.claim(), List.of())
                        .forEach(child -> checkChild(change, parent, child.spec()));
            }
        }
        for (Job step : change.started()) {
            for (long seq :
                    step.attempts().size() == 1 ? standIns.getOrDefault(step.seq(), Set.of()) : Set.<Long>of()) {
                Job standIn = change.after().jobs().get(seq);
                require(
                        standIn == null || standIn.state().isFinal(),
                        "a step waits for the job that stands in for a spawn",
                        List.of(step, seq));
            }
        }
    }

    private void checkChild(Change change, Job parent, JobSpec child) {
        Unique name = UniqueChecks.nameOf(child);
        if (name == null) {
            List<Job> stored =
                    change.after().where(job -> Draft.markOf(job.spec()).equals(Draft.markOf(child)));
            require(stored.size() == 1, "no spawn is lost", List.of(parent, child));
            require(Objects.equals(parent.batch(), stored.get(0).batch()), "a spawn joins its parent's batch", stored);
            require(parent.id().equals(stored.get(0).parents().first()), "a spawn names its parent", stored);
            return;
        }
        // One that this commit has ended, or reopened and ended again, may have had the name at the time.
        List<Job> holders = Stream.concat(change.after().jobs().values().stream(), change.deleted().stream())
                .filter(job -> job.seq() != parent.seq() && name.equals(UniqueChecks.nameOf(job.spec())))
                .filter(job -> !job.state().isFinal() || !job.equals(change.was(job)))
                .toList();
        require(!holders.isEmpty(), "no spawn is lost", List.of(parent, child));
        if (holders.size() == 1 && !holders.get(0).state().isFinal()) {
            parent.spec()
                    .options()
                    .next()
                    .forEach(step -> standIns.computeIfAbsent(step, absent -> new HashSet<>())
                            .add(holders.get(0).seq()));
        }
    }
}
