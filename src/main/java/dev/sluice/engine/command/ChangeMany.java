package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.NoRoom;
import dev.sluice.job.Job;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.store.JobFilter;
import jakarta.ws.rs.DELETE;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Retries, cancels or deletes those of some jobs that still match a filter and can take it. It never waits for room, and
 * passes no producer that does.
 */
public record ChangeMany(
        Action action,
        JobFilter filter,
        List<Long> jobs,
        @Override Set<String> locks) implements Command<ChangeMany.Tally> {

    public enum Action {
        RETRY,
        CANCEL,
        DELETE;

        public boolean appliesTo(State state) {
            return switch (this) {
                case RETRY -> state == State.FAILED || state == State.CANCELLED || state == State.SCHEDULED;
                case CANCEL -> !state.isFinal();
                case DELETE -> state != State.RUNNING;
            };
        }
    }

    /**
     * How many jobs it changed.
     *
     * @param whyLeft what kept the last job from it whose state would have allowed it
     */
    public record Tally(long changed, @Nullable String whyLeft) {}

    public static ChangeMany of(Action action, JobFilter filter, List<Job> jobs) {
        return new ChangeMany(
                action,
                filter,
                jobs.stream().map(Job::seq).toList(),
                jobs.stream().map(job -> job.spec().queue()).collect(Collectors.toSet()));
    }

    @Override
    public void expect(Commit commit) {
        jobs.forEach(commit::expectEnding);
    }

    @Override
    public Tally apply(Commit commit) {
        // Chosen first, since the change of one step can move the next.
        List<Job> chosen = jobs.stream()
                .flatMap(seq -> commit.job(seq).stream())
                .filter(job -> filter.matches(job) && action.appliesTo(job.state()))
                .toList();
        long changed = 0;
        String whyLeft = null;
        for (Job before : chosen) {
            Job job = commit.job(before.seq()).orElseThrow();
            try {
                if (action.appliesTo(job.state())) {
                    change(commit, job);
                }
                changed++;
            } catch (NoRoom | Refusal left) {
                whyLeft = left.getMessage();
            }
        }
        return new Tally(changed, whyLeft);
    }

    @Override
    public long bytes() {
        return (long) jobs.size() * NewJob.OVERHEAD_BYTES;
    }

    @Override
    public boolean takesRoom() {
        return action == Action.RETRY;
    }

    private void change(Commit commit, Job job) {
        switch (action) {
            case RETRY -> commit.moves().retry(job);
            case CANCEL -> commit.moves().cancel(job);
            case DELETE -> Delete.delete(commit, job);
        }
    }
}
