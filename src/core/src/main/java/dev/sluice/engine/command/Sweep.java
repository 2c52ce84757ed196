package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.History;
import dev.sluice.store.Finished;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Forgets jobs and batches that were seen to be past their retention. Says whether it may have left some. */
public record Sweep(List<Finished> jobs, List<Finished> batches) implements Command<Boolean> {
    /** Few, so that submits slip in between. */
    public static final int AT_ONCE = 500;

    @Override
    public Collection<String> locks() {
        return Stream.concat(jobs.stream(), batches.stream())
                .map(Finished::queue)
                .collect(Collectors.toSet());
    }

    @Override
    public void prefetch(Commit commit) {
        taken(commit).forEach(job -> commit.prefetchJob(job.seq()));
    }

    @Override
    public Boolean apply(Commit commit) {
        List<Finished> taken = taken(commit);
        taken.forEach(job -> History.forgetJob(commit, job));
        int most = commit.atOnce(AT_ONCE);
        int forgotten = taken.size();
        for (int i = 0; i < batches.size() && forgotten < most; i++) {
            forgotten += Math.max(1, History.forgetBatch(commit, batches.get(i), most));
        }
        return forgotten >= most / 2;
    }

    private List<Finished> taken(Commit commit) {
        return jobs.subList(0, commit.atOnce(jobs.size()));
    }
}
