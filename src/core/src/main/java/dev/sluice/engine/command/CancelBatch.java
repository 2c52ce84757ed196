package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.NewJob;
import dev.sluice.job.State;
import dev.sluice.store.JobFilter;
import java.util.ArrayList;
import java.util.List;

/** Cancels a batch's unfinished members in one commit, so that no later step starts in between. */
public record CancelBatch(String id) implements Command<Batch> {
    /** Spawns can make a batch larger than this; it then takes more than one command. */
    private static final int AT_ONCE = Limits.BATCH_JOBS;

    private static final List<State> UNFINISHED =
            List.of(State.BLOCKED, State.SCHEDULED, State.QUEUED, State.RUNNING, State.SUSPENDED);

    @Override
    public Batch apply(Commit commit) {
        Batch batch = commit.batch(id).orElseThrow(() -> Unknown.batch(id));
        List<Job> members = new ArrayList<>();
        for (State state : UNFINISHED) {
            // All the blocked ones go at once, or the end of another could start one.
            if (batch.counts().of(state) > 0) {
                members.addAll(commit.adopt(commit.flushed()
                        .jobs()
                        .list(
                                JobFilter.membersOf(id, state),
                                Long.MAX_VALUE,
                                state == State.BLOCKED ? 2 * AT_ONCE : commit.atOnce(AT_ONCE))));
            }
        }
        members.forEach(commit::prefetchEnd);
        members.forEach(member -> commit.moves.cancel(commit.job(member.id()).orElseThrow()));
        return commit.batch(id).orElseThrow();
    }

    @Override
    public long bytes() {
        return (long) AT_ONCE * NewJob.OVERHEAD_BYTES;
    }
}
