package dev.sluice.engine;

import dev.sluice.engine.claim.Claimant;
import dev.sluice.engine.claim.Dispatcher;
import dev.sluice.job.Refusal;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;

/** How long each claimant waits for jobs. None holds a thread. Only the engine's thread touches it. */
final class WaitingClaimants {
    private final Map<Claimant, Timers.Timer> waiting = new HashMap<>();

    /** Those whose wait is over. They are answered once no queue is left to try for them. */
    private final Set<Claimant> overdue = new LinkedHashSet<>();

    private final Dispatcher dispatcher;
    private final Timers timers;
    private final Executor engine;

    WaitingClaimants(Dispatcher dispatcher, Timers timers, Executor engine) {
        this.dispatcher = dispatcher;
        this.timers = timers;
        this.engine = engine;
    }

    void add(Claimant claimant) {
        waiting.put(claimant, timers.after(claimant.patience(), () -> overdue.add(claimant)));
        dispatcher.add(claimant);
        claimant.whenDone(() -> engine.execute(() -> remove(claimant)));
    }

    void answerOverdue() {
        overdue.removeIf(claimant -> !dispatcher.hasHopeFor(claimant) && claimant.receive(List.of()));
    }

    void answerAll() {
        waiting.keySet().forEach(claimant -> claimant.receive(List.of()));
    }

    void answerAllOf(String worker) {
        waiting.keySet().stream()
                .filter(claimant -> claimant.name().equals(worker))
                .forEach(claimant -> claimant.receive(List.of()));
    }

    void turnAway(Refusal refusal) {
        waiting.keySet().forEach(claimant -> claimant.turnAway(refusal));
    }

    private void remove(Claimant claimant) {
        timers.cancel(waiting.remove(claimant));
        overdue.remove(claimant);
        dispatcher.remove(claimant);
    }
}
