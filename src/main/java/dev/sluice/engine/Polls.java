package dev.sluice.engine;

import dev.sluice.engine.claim.Dispatcher;
import dev.sluice.engine.claim.Poll;
import dev.sluice.job.Refusal;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;

/** The polls that wait for a job, holding no thread. Only the engine's thread touches it. */
final class Polls {
    private final Map<Poll, Timers.Timer> waiting = new HashMap<>();

    /** Those whose wait is over. They are answered once no queue is left to try for them. */
    private final Set<Poll> overdue = new LinkedHashSet<>();

    private final Dispatcher dispatcher;
    private final Timers timers;
    private final Executor engine;
    private final int most;

    Polls(Dispatcher dispatcher, Timers timers, Executor engine, int most) {
        this.dispatcher = dispatcher;
        this.timers = timers;
        this.engine = engine;
        this.most = most;
    }

    /** @param mayWait false to answer it from the next commit, whatever it asked for */
    @SuppressWarnings("FutureReturnValueIgnored") // It only tidies up.
    void add(Poll poll, boolean mayWait) {
        waiting.put(poll, timers.after(mayWait ? poll.request().patience() : Duration.ZERO, () -> overdue.add(poll)));
        dispatcher.add(poll);
        poll.answer().whenComplete((jobs, failure) -> engine.execute(() -> remove(poll)));
    }

    boolean isFull() {
        return waiting.size() >= most;
    }

    void answerOverdue() {
        overdue.removeIf(poll -> !dispatcher.hasHopeFor(poll) && poll.answer().complete(List.of()));
    }

    void answerAll() {
        waiting.keySet().forEach(poll -> poll.answer().complete(List.of()));
    }

    void answerAllOf(String worker) {
        waiting.keySet().stream()
                .filter(poll -> poll.request().worker().equals(worker))
                .forEach(poll -> poll.answer().complete(List.of()));
    }

    void turnAway(Refusal refusal) {
        waiting.keySet().forEach(poll -> poll.answer().completeExceptionally(refusal));
    }

    private void remove(Poll poll) {
        timers.cancel(waiting.remove(poll));
        overdue.remove(poll);
        dispatcher.remove(poll);
    }
}
