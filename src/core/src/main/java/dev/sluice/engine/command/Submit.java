package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Demand;
import dev.sluice.job.Job;
import dev.sluice.job.NewJob;
import dev.sluice.store.IdempotencyRecord;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stores a job, once there is room for it.
 *
 * @param lastChance whether a job that was reserved needs no room
 */
public record Submit(NewJob job, @Nullable IdempotencyKey idempotency, boolean lastChance)
        implements Command<Submit.Accepted> {

    /**
     * The job that the submit stands for.
     *
     * @param stored null if the id is that of an earlier job: a replay's, or one that has the unique name
     */
    public record Accepted(String id, @Nullable Job stored) {}

    public Submit(NewJob job, @Nullable IdempotencyKey idempotency) {
        this(job, idempotency, false);
    }

    @Override
    public Collection<String> locks() {
        return List.of(job.spec().queue());
    }

    @Override
    public void prefetch(Commit commit) {
        commit.intake.prefetch(List.of(job));
        if (idempotency != null) {
            idempotency.prefetch(commit);
        }
    }

    @Override
    public Accepted apply(Commit commit) {
        Optional<IdempotencyRecord> earlier = idempotency == null ? Optional.empty() : idempotency.made(commit);
        if (earlier.isPresent() && !earlier.get().isReservation()) {
            return new Accepted(earlier.get().target(), null);
        }
        Demand demand = commit.intake.check(List.of(job), null);
        if (!lastChance || earlier.isEmpty()) {
            commit.room.require(demand);
        }
        Job stored = commit.intake.add(job, earlier.map(IdempotencyRecord::id).orElse(null));
        if (idempotency != null) {
            idempotency.remember(commit, stored.id(), List.of());
        }
        return new Accepted(stored.id(), demand.isEmpty() ? null : stored);
    }

    @Override
    public long bytes() {
        return job.bytes();
    }

    @Override
    public boolean takesRoom() {
        return true;
    }
}
