package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.State;
import dev.sluice.store.Backlog.Unique;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The promises of {@code unique}, by the order in which inputs were seen to arrive. */
final class UniqueChecks {
    /** The number of the commit that brought each input, by its mark. */
    private final Map<String, Integer> arrivals = new HashMap<>();

    /** For each name, the arrival of the newest input that was sent to replace others and has started. */
    private final Map<Unique, Integer> newestStarted = new HashMap<>();

    private final Workload workload;
    private int commits;

    UniqueChecks(Workload workload) {
        this.workload = workload;
    }

    static boolean wasReplaced(Job job) {
        return job.error() != null && job.error().contains("was replaced");
    }

    static Unique nameOf(JobSpec job) {
        return job.options().unique() == null
                ? null
                : new Unique(job.queue(), job.options().unique());
    }

    void check(Change change) {
        commits++;
        Map<Unique, List<Job>> unfinished = new HashMap<>();
        for (Job job : change.after().where(job -> nameOf(job.spec()) != null)) {
            if (change.was(job) == null
                    || !Draft.markOf(job.spec())
                            .equals(Draft.markOf(change.was(job).spec()))) {
                arrivals.put(Draft.markOf(job.spec()), commits);
            }
            if (!job.state().isFinal()) {
                unfinished
                        .computeIfAbsent(nameOf(job.spec()), absent -> new ArrayList<>())
                        .add(job);
            }
        }
        change.started().stream().filter(job -> nameOf(job.spec()) != null).forEach(this::checkStart);
        unfinished.values().forEach(holders -> checkHolders(change, holders));
    }

    private void checkStart(Job job) {
        String mark = Draft.markOf(job.spec());
        int arrival = arrivals.get(mark);
        require(arrival >= newestStarted.getOrDefault(nameOf(job.spec()), 0), "the newest input runs last", job);
        if (workload.jobs.get(mark).replaces()) {
            newestStarted.put(nameOf(job.spec()), arrival);
        }
    }

    private static void checkHolders(Change change, List<Job> holders) {
        List<State> states = holders.stream().map(Job::state).sorted().toList();
        require(Collections.frequency(states, State.RUNNING) <= 1, "a unique name has one running job", holders);
        boolean reopened = holders.stream()
                .anyMatch(job ->
                        change.was(job) != null && change.was(job).state().isFinal());
        require(
                !reopened || holders.size() == 1 || change.added().stream().anyMatch(holders::contains),
                "a retry takes no name that is taken",
                holders);
        require(
                states.equals(List.of(State.BLOCKED, State.RUNNING))
                        || (states.size() == 1 && states.get(0) != State.BLOCKED),
                "a unique name has one job, and one more behind it while that runs",
                holders);
    }
}
