package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.NoRoom;
import dev.sluice.engine.state.Replays;
import dev.sluice.job.Job;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.store.JobFilter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Retries, cancels, deletes or replays those of some jobs that still match a filter and can take it. It never waits for room, and
 * passes no producer that does.
 */
public record ChangeMany(
        JobAction action,
        JobFilter filter,
        List<Long> jobs,
        @Override Set<String> locks) implements Command<ChangeMany.Tally> {

    /**
     * How many jobs it changed.
     *
     * @param whyLeft what kept the last job from it whose state would have allowed it
     * @param rest what is left for another commit, because the jobs are large
     * @param stopped whether no later job is to be tried
     */
    public record Tally(
            long changed,
            @Nullable String whyLeft,
            @Nullable ChangeMany rest,
            boolean stopped) {
        public Tally then(Tally next) {
            return new Tally(
                    changed + next.changed, next.whyLeft == null ? whyLeft : next.whyLeft, next.rest, next.stopped);
        }
    }

    public static ChangeMany of(JobAction action, JobFilter filter, Stream<Job> jobs) {
        Set<String> queues = new HashSet<>();
        List<Long> seqs = new ArrayList<>();
        jobs.forEach(job -> {
            queues.add(job.spec().queue());
            seqs.add(job.seq());
        });
        return new ChangeMany(action, filter, seqs, queues);
    }

    @Override
    public void prefetch(Commit commit) {
        taken(commit).forEach(commit::prefetchEnding);
    }

    @Override
    public Tally apply(Commit commit) {
        List<Long> taken = taken(commit);
        // Chosen first, since the change of one step can move the next.
        List<Job> chosen = taken.stream()
                .flatMap(seq -> commit.job(seq).stream())
                .filter(job -> filter.matches(job) && action.appliesTo(job.state()))
                .toList();
        if (action == JobAction.REPLAY) {
            Replays.prefetch(commit, chosen);
        }
        long changed = 0;
        String whyLeft = null;
        for (Job before : chosen) {
            try {
                commit.job(before.seq())
                        .filter(job -> action.appliesTo(job.state()))
                        .ifPresent(job -> action.apply(commit, job, filter::matches));
                changed++;
            } catch (NoRoom | Refusal left) {
                whyLeft = left.getMessage();
                // A replay that is sent again makes its copies again, so its caller has to know where to go on.
                if (action == JobAction.REPLAY && left instanceof NoRoom) {
                    String where =
                            "the replay stopped before the job " + before.id() + ", created at " + before.createdAt();
                    return new Tally(changed, where + ": " + whyLeft, null, true);
                }
            }
        }
        List<Long> rest = jobs.subList(taken.size(), jobs.size());
        return new Tally(changed, whyLeft, rest.isEmpty() ? null : new ChangeMany(action, filter, rest, locks), false);
    }

    @Override
    public long bytes() {
        return (long) jobs.size() * NewJob.OVERHEAD_BYTES;
    }

    @Override
    public boolean takesRoom() {
        return action.takesRoom();
    }

    private List<Long> taken(Commit commit) {
        return jobs.subList(0, commit.atOnce(jobs.size()));
    }
}
