package dev.sluice.message;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.Submit;
import dev.sluice.engine.state.Commit;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Stores messages once there is room for them all, and gives their ids. Until then it remembers none as sent. */
public record Send(String queue, List<Submit> messages) implements Command<List<String>> {

    @Override
    public Collection<String> locks() {
        return List.of(queue);
    }

    @Override
    public void prefetch(Commit commit) {
        messages.forEach(message -> message.prefetch(commit));
    }

    @Override
    public List<String> apply(Commit commit) {
        try {
            commit.room.require(commit.intake.check(withoutDuplicates(commit), null));
        } catch (Refusal refusal) {
            // Nothing is wrong with the messages: a sender that took this for its own fault would drop them.
            throw refusal.reason() == Refusal.Reason.TOO_LARGE
                    ? new Refusal(Refusal.Reason.FULL, refusal.getMessage())
                    : refusal;
        }
        return messages.stream().map(message -> message.apply(commit).id()).toList();
    }

    @Override
    public long bytes() {
        return messages.stream().mapToLong(Submit::bytes).sum();
    }

    @Override
    public boolean takesRoom() {
        return true;
    }

    private List<NewJob> withoutDuplicates(Commit commit) {
        Set<String> seen = new HashSet<>();
        List<NewJob> fresh = new ArrayList<>();
        for (Submit message : messages) {
            IdempotencyKey idempotency = message.idempotency();
            if (idempotency == null || (idempotency.made(commit).isEmpty() && seen.add(idempotency.key()))) {
                fresh.add(message.job());
            }
        }
        return fresh;
    }
}
