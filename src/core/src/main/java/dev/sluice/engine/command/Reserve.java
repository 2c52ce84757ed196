package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Ids;
import dev.sluice.job.NewJob;
import dev.sluice.store.IdempotencyRecord;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks a job as a submit does, and gives the id that its submit with this key will give it. No job is stored.
 *
 * @param idempotency null only to check
 */
public record Reserve(NewJob job, @Nullable IdempotencyKey idempotency) implements Command<String> {
    private static final Duration KEPT_FOR = Duration.ofDays(7);

    @Override
    public Collection<String> locks() {
        return List.of(job.spec().queue());
    }

    @Override
    public void prefetch(Commit commit) {
        new Submit(job, idempotency).prefetch(commit);
    }

    @Override
    public String apply(Commit commit) {
        Optional<IdempotencyRecord> earlier = idempotency == null ? Optional.empty() : idempotency.made(commit);
        if (earlier.isPresent()) {
            return earlier.get().id();
        }

        commit.intake.check(List.of(job), null);
        String id = Ids.of(commit.nextSeq(), commit.environment.random());
        if (idempotency != null) {
            // Those that no submit has followed have no job to go with.
            commit.stored().idempotency().deleteReservationsBefore(commit.now().minus(KEPT_FOR));
            idempotency.remember(commit, IdempotencyRecord.reserving(commit.now(), id), List.of());
        }
        return id;
    }
}
