package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.client.spi.Transport.Request;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Claims jobs while there is room. Outcomes ride on the next claim, and go in calls of their own only while
 * claims fail, pause or have stopped.
 */
final class Claims {

    static final int MOST_ITEMS = 1000;

    /** Each asks for half the room, so that Sluice commits one half while the other runs. */
    static final int MOST_CALLS = 2;

    /** Fewer jobs are not worth a call and a commit of their own. */
    private static final int SMALLEST_SHARE = 16;

    private static final Duration POLL = Duration.ofSeconds(20);
    private static final Duration TICK = Duration.ofMillis(200);

    /** How long a stop waits for the calls under way. To hang up could lose jobs that are already on their way. */
    private static final Duration HANG_UP = Duration.ofSeconds(2);

    private record Call(int max, Duration poll, List<Outcome> outcomes) {}

    final Outbox<Outcome> settlements;

    private final Connection connection;
    private final ObjectNode claimFields;
    private final int concurrency;
    private final int share;
    private final Outage outage = new Outage("claim jobs");

    // All guarded by this, which is notified of each change.
    private final Set<Claim> held = new HashSet<>();
    private final Set<Thread> callers = new HashSet<>();
    private final Queue<Outcome> riders = new ArrayDeque<>();
    private final Suspects suspects = new Suspects();
    private int running;
    private int asked;
    private boolean runningAlone;
    private boolean stopping;

    Claims(Connection connection, ObjectNode claimFields, int concurrency) {
        this.connection = connection;
        this.claimFields = claimFields;
        this.concurrency = concurrency;
        this.share = Math.min(Math.max(concurrency - concurrency / 2, SMALLEST_SHARE), MOST_ITEMS);
        this.settlements = new Outbox<>(connection, "/v1/claims/settle", "report outcomes", this::settled);
    }

    synchronized List<Claim> held() {
        return List.copyOf(held);
    }

    /** Frees a job's place, for the claim that will carry its outcome. */
    synchronized void finished(Outcome outcome) {
        vacate();
        settle(outcome);
    }

    /** Frees the place of a job whose outcome comes later. */
    synchronized void vacate() {
        running--;
        runningAlone = false;
        notifyAll();
    }

    synchronized void settle(Outcome outcome) {
        riders.add(outcome.withLog());
        changed();
    }

    synchronized void stop() {
        stopping = true;
        changed();
    }

    /** Gives whether, within this time, the claiming has ended and each job that no longer runs is settled. */
    boolean awaitSettled(Duration most) throws InterruptedException {
        return Monitors.await(this, () -> callers.isEmpty() && held.size() == running, most);
    }

    /** Returns after a stop, or throws Sluice's refusal. */
    void claim(Consumer<Claim> start) throws InterruptedException {
        for (Call call = nextCall(); call != null; call = nextCall()) {
            try {
                JsonNode answer = send(call);
                outage.over();
                // First, since a job may run alone only if these are off the worker's hands.
                settlements.answered(call.outcomes, answer.path("settled"));
                admit(answer.path("items"), start);
            } catch (SluiceException e) {
                failed(call, e);
            } finally {
                ended(call);
            }
        }
    }

    /** Has Sluice answer the claim that waits, again and again as that may still be on its way. */
    void endPoll() throws InterruptedException {
        byte[] body = Json.write(Json.MAPPER, Json.object().set("worker", claimFields.path("worker")));
        Request request = connection.request("POST", "/v1/claims/stop", body);
        long deadline = System.nanoTime() + HANG_UP.toNanos();
        Duration pause = Duration.ZERO;
        while (!Monitors.await(this, callers::isEmpty, pause)) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                hangUp();
                return;
            }
            try {
                connection.send(request.timeout(Duration.ofNanos(left)), answer -> true);
            } catch (SluiceException e) {
                Worker.LOG.log(System.Logger.Level.DEBUG, "Cannot end the waiting claim", e);
            }
            pause = TICK;
        }
    }

    private synchronized void hangUp() {
        callers.forEach(Thread::interrupt);
    }

    /** Null after a stop. */
    private synchronized @Nullable Call nextCall() throws InterruptedException {
        while (!stopping && !mayCall()) {
            // Nothing announces that a pause has run out.
            wait(TICK.toMillis());
        }
        if (stopping) {
            return null;
        }
        List<Outcome> outcomes = Outbox.take(riders, share);
        // A claim that carries outcomes never waits, so that their fate is known at once.
        Duration poll = outcomes.isEmpty() && !outage.lasts() ? POLL : Duration.ZERO;
        var call = new Call(Math.min(room(), share), poll, outcomes);
        callers.add(Thread.currentThread());
        asked += call.max;
        return call;
    }

    private boolean mayCall() {
        return !runningAlone && !pausing() && (!riders.isEmpty() || (callers.isEmpty() && room() > 0));
    }

    private int room() {
        return concurrency - running - asked;
    }

    private boolean pausing() {
        return suspects.pausing(held.isEmpty() && callers.isEmpty());
    }

    private JsonNode send(Call call) throws InterruptedException {
        ObjectNode fields = claimFields.deepCopy().put("max", call.max).put("wait", call.poll.toString());
        Predicate<JsonNode> jobs = answer -> answer.path("items").isArray()
                && Json.stream(answer.path("items")).allMatch(item -> item.has("claim"));
        try {
            Request request = connection
                    .request("POST", "/v1/claims", Outbox.body(fields, "settle", call.outcomes))
                    .timeout(call.poll.plus(Connection.TIMEOUT));
            return connection.send(request, jobs.and(Connection.statuses("settled", call.outcomes.size())));
        } catch (Throwable unsettled) {
            settlements.resend(call.outcomes);
            throw unsettled;
        }
    }

    private synchronized void admit(JsonNode items, Consumer<Claim> start) {
        for (JsonNode item : items) {
            var claim = new Claim(item);
            boolean alone = item.path("alone").asBoolean();
            held.add(claim);
            if (stopping) {
                settle(Outcome.released(claim));
            } else if (alone && (held.size() > 1 || callers.size() > 1)) {
                Duration delay = suspects.turnAway();
                settle(delay.isZero() ? Outcome.released(claim) : Outcome.postponed(claim, delay));
            } else {
                if (alone) {
                    suspects.started();
                    runningAlone = true;
                }
                running++;
                start.accept(claim);
            }
        }
    }

    private void failed(Call call, SluiceException failure) throws InterruptedException {
        // A claim with no outcomes is small, so a 413 for it is only a proxy's way to say that Sluice is away.
        if (!failure.refused() || (failure.status() == 413 && call.outcomes.isEmpty())) {
            Duration backoff = outage.failed(failure);
            changed();
            Monitors.await(this, () -> stopping, backoff);
        } else if (call.outcomes.isEmpty()) {
            // With outcomes, one of them may have been the cause.
            throw failure;
        }
    }

    private synchronized void ended(Call call) {
        callers.remove(Thread.currentThread());
        asked -= call.max;
        notifyAll();
    }

    private void settled(Outcome outcome, JsonNode answer) {
        outcome.replacement(answer)
                .ifPresentOrElse(other -> settlements.add(List.of(other)), () -> forget(outcome.claim));
    }

    private synchronized void forget(Claim claim) {
        held.remove(claim);
        notifyAll();
    }

    private synchronized void changed() {
        // A replica that is shutting down refuses claims, but still takes settles.
        if (stopping || outage.lasts() || pausing()) {
            settlements.add(riders);
            riders.clear();
        }
        notifyAll();
    }
}
