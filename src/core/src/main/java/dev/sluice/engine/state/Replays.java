package dev.sluice.engine.state;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueCheck;
import dev.sluice.job.Refusal;
import java.util.List;

/** Submits copies of final jobs. */
public final class Replays {
    /** The label of a copy, whose value is the id of the job that it is a copy of. */
    public static final String LABEL = "replayOf";

    private Replays() {}

    /** Expects all that copies of these jobs need, unless that is too much for one commit. */
    public static void prefetch(Commit commit, List<Job> jobs) {
        jobs.forEach(job -> commit.weigh(job.spec().bytes()));
        for (Job job : jobs) {
            commit.rows.payloads.prefetch(job.seq());
            commit.rows.types.prefetch(job.spec().type());
        }
        commit.rows.expectSeqs(jobs.size());
    }

    public static Job copy(Commit commit, Job job) {
        if (!job.state().isFinal()) {
            throw Refusal.wrongState("the job is " + job.state().label() + "; only one that has ended can be replayed");
        }
        String damage = job.spec().options().damage();
        if (damage != null) {
            throw Refusal.wrongState("the job " + job.id() + " cannot be copied: " + damage);
        }
        JobSpec spec = job.spec().copied();
        NewJob copy = new NewJob(
                spec.with(spec.options().withLabel(LABEL, job.id())),
                requireNonNull(commit.rows.payloads.get(job.seq())),
                spec.policy(),
                NewJob.Moment.NOW,
                null,
                false,
                null,
                QueueCheck.NONE);
        Demand demand = commit.intake.check(List.of(copy), null);
        if (demand.isEmpty()) {
            throw Refusal.wrongState(
                    "an unfinished job has the unique name \"" + spec.options().unique() + "\"");
        }
        commit.room.require(demand);
        return commit.intake.add(copy);
    }
}
