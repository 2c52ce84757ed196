package dev.sluice.engine;

import dev.sluice.job.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * What becomes of work for which the store's disk has no room. The store is not away: jobs go on ending, and being
 * deleted, since nothing else makes room. Only the engine's thread touches it.
 */
record FullStore(EngineState state) {
    private static final Duration PAUSE = Duration.ofSeconds(1);

    /** Refuses the commands that would add jobs, and gives the rest. */
    Group withoutNewJobs(Group group) {
        List<Pending<?>> rest = new ArrayList<>();
        for (Pending<?> pending : group.commands()) {
            if (pending.command.takesRoom() && !pending.insistent) {
                refuse(pending);
            } else {
                rest.add(pending);
            }
        }
        return group.with(rest);
    }

    /** Refuses the commands that can be sent again, and puts off the others and the starts. */
    void putOff(Group group) {
        for (Pending<?> pending : group.commands()) {
            if (pending.insistent) {
                state.timers().after(PAUSE, () -> state.commands().again(pending));
            } else {
                refuse(pending);
            }
        }
        for (String queue : group.dispatches() ? group.queues() : List.<String>of()) {
            state.dispatcher().leaveOut(queue);
            state.timers().after(PAUSE, () -> {
                state.dispatcher().takeBack(queue);
                state.commands().recheck(queue);
            });
        }
    }

    private void refuse(Pending<?> pending) {
        state.waiting().leave(pending);
        pending.answer.completeExceptionally(
                Refusal.unavailable(
                        "the store's disk is full; delete jobs or give it more room, and try again with the same Idempotency-Key"));
    }
}
