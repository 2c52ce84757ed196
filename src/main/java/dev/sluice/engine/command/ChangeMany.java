package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.History;
import dev.sluice.engine.state.NoRoom;
import dev.sluice.job.Job;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.store.JobFilter;
import jakarta.ws.rs.DELETE;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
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
     * @param rest what is left for another commit, because the jobs are large
     */
    public record Tally(
            long changed,
            @Nullable String whyLeft,
            @Nullable ChangeMany rest) {
        public Tally then(Tally next) {
            return new Tally(changed + next.changed, next.whyLeft == null ? whyLeft : next.whyLeft, next.rest);
        }
    }

    public static ChangeMany of(Action action, JobFilter filter, Stream<Job> jobs) {
        Set<String> queues = new HashSet<>();
        List<Long> seqs = new ArrayList<>();
        jobs.forEach(job -> {
            queues.add(job.spec().queue());
            seqs.add(job.seq());
        });
        return new ChangeMany(action, filter, seqs, queues);
    }

    @Override
    public void expect(Commit commit) {
        taken(commit).forEach(commit::expectEnding);
    }

    @Override
    public Tally apply(Commit commit) {
        List<Long> taken = taken(commit);
        // Chosen first, since the change of one step can move the next.
        List<Job> chosen = taken.stream()
                .flatMap(seq -> commit.job(seq).stream())
                .filter(job -> filter.matches(job) && action.appliesTo(job.state()))
                .toList();
        long changed = 0;
        String whyLeft = null;
        for (Job before : chosen) {
            try {
                commit.job(before.seq())
                        .filter(job -> action.appliesTo(job.state()))
                        .ifPresent(job -> change(commit, job));
                changed++;
            } catch (NoRoom | Refusal left) {
                whyLeft = left.getMessage();
            }
        }
        List<Long> rest = jobs.subList(taken.size(), jobs.size());
        return new Tally(changed, whyLeft, rest.isEmpty() ? null : new ChangeMany(action, filter, rest, locks));
    }

    @Override
    public long bytes() {
        return (long) jobs.size() * NewJob.OVERHEAD_BYTES;
    }

    @Override
    public boolean takesRoom() {
        return action == Action.RETRY;
    }

    private List<Long> taken(Commit commit) {
        return jobs.subList(0, commit.atOnce(jobs.size()));
    }

    private void change(Commit commit, Job job) {
        switch (action) {
            case RETRY -> commit.moves().retry(job, filter::matches);
            case CANCEL -> commit.moves().cancel(job);
            case DELETE -> History.erase(commit, job);
        }
    }
}
