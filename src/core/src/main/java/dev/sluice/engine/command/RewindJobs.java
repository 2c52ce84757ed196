package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.MessageRules;
import dev.sluice.job.ClockSetback;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.store.JobFilter;
import dev.sluice.store.JobTable;
import java.util.List;
import java.util.Optional;

/** Rewinds some of the jobs in one state, from a sequence number downwards. Gives the step that follows. */
public record RewindJobs(ClockSetback setback, State state, long before) implements Command<Optional<RewindJobs>> {
    private static final int AT_ONCE = 500;

    public RewindJobs(ClockSetback setback, State state) {
        this(setback, state, Long.MAX_VALUE);
    }

    @Override
    public Optional<RewindJobs> apply(Commit commit) {
        int most = commit.atOnce(AT_ONCE);
        JobTable jobs = commit.stored().jobs();
        List<Long> page = jobs.newest(new JobFilter(null, state, null, null, null), before, most);
        List<Job> ahead = commit.adopt(jobs.find(page).await().values().stream()
                .filter(job -> isAhead(job, commit))
                .toList());
        ahead.forEach(commit::prefetchMove);
        for (Job found : ahead) {
            commit.job(found.seq())
                    .filter(job -> isAhead(job, commit))
                    .map(job -> commit.moves.change(job, setback.rewind(job, commit.now())))
                    .ifPresent(job -> MessageRules.applyLifetime(commit, job));
        }
        return page.size() < most ? Optional.empty() : Optional.of(new RewindJobs(setback, state, page.get(most - 1)));
    }

    private boolean isAhead(Job job, Commit commit) {
        return !job.state().isFinal() && !setback.rewind(job, commit.now()).equals(job);
    }
}
