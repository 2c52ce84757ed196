package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.History;
import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Forgets jobs and batches that were seen to be past their retention. Says how many jobs. */
public record Sweep(List<Job> jobs, List<Batch> batches) implements Command<Integer> {
    /** Few, so that submits slip in between. */
    public static final int AT_ONCE = 500;

    @Override
    public Collection<String> locks() {
        return Stream.concat(
                        jobs.stream().map(job -> job.spec().queue()),
                        batches.stream().flatMap(batch -> batch.queues().stream()))
                .collect(Collectors.toSet());
    }

    @Override
    public void expect(Commit commit) {
        jobs.forEach(job -> commit.expectJob(job.id()));
    }

    @Override
    public Integer apply(Commit commit) {
        jobs.forEach(job -> History.forget(commit, job));
        int forgotten = jobs.size();
        for (int i = 0; i < batches.size() && forgotten < AT_ONCE; i++) {
            forgotten += History.forget(commit, batches.get(i), AT_ONCE);
        }
        return forgotten;
    }
}
