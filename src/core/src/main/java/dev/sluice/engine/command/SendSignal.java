package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.Backlog;
import dev.sluice.store.IdempotencyRecord;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stores a signal for a job, and gives the job's id. */
public record SendSignal(
        Target target, String name, RawJson value, @Nullable IdempotencyKey idempotency, QueueScope scope)
        implements Command<String> {

    /** How the job is named. */
    public sealed interface Target {
        Job find(Commit commit, QueueScope scope);
    }

    public record ById(String id) implements Target {
        @Override
        public Job find(Commit commit, QueueScope scope) {
            return commit.job(id, scope);
        }
    }

    public record ByName(Backlog.Unique name) implements Target {
        @Override
        public Job find(Commit commit, QueueScope scope) {
            scope.check(name.queue());
            commit.queue(name.queue()).require(Refusal.Reason.NOT_FOUND);
            return commit.moves
                    .holderOf(name)
                    .orElseThrow(() -> Refusal.notFound("no unfinished job of the queue " + name.queue()
                            + " has the unique name \"" + name.name() + "\""));
        }
    }

    @Override
    public Collection<String> locks() {
        return target instanceof ByName named ? List.of(named.name().queue()) : List.of();
    }

    @Override
    public void prefetch(Commit commit) {
        if (target instanceof ById known) {
            commit.prefetchJob(known.id());
        }
        if (idempotency != null) {
            idempotency.prefetch(commit);
        }
    }

    @Override
    public String apply(Commit commit) {
        Optional<IdempotencyRecord> earlier = idempotency == null ? Optional.empty() : idempotency.made(commit);
        if (earlier.isPresent()) {
            return commit.job(earlier.get().target(), scope).id();
        }
        Job job = target.find(commit, scope);
        commit.signals.send(job, name, value);
        if (idempotency != null) {
            idempotency.remember(commit, job.id(), List.of());
        }
        return job.id();
    }

    @Override
    public long bytes() {
        return value.bytes().length;
    }
}
