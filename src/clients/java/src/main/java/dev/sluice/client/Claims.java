package dev.sluice.client;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Claims jobs while there is room, and settles them in groups. A job takes up room until it is settled. */
final class Claims {

    static final int MOST_ITEMS = 1000;

    /** Short, because a stop waits it out: to hang up would lose any jobs that were already on their way. */
    private static final Duration POLL = Duration.ofSeconds(2);

    private final Connection connection;
    private final ObjectNode ask;
    private final int concurrency;

    // All guarded by this, which is notified of each change.
    private final Set<Claim> held = new HashSet<>();
    private final Queue<Outcome> outbox = new ArrayDeque<>();
    private boolean stopping;
    private boolean claiming = true;

    Claims(Connection connection, ObjectNode ask, int concurrency) {
        this.connection = connection;
        this.ask = ask;
        this.concurrency = concurrency;
    }

    synchronized List<Claim> held() {
        return List.copyOf(held);
    }

    synchronized void finished(Outcome outcome) {
        outbox.add(outcome);
        notifyAll();
    }

    synchronized void stop() {
        stopping = true;
        notifyAll();
    }

    /** Gives whether, within this time, the claiming has ended and every claim is settled. */
    boolean awaitSettled(Duration most) throws InterruptedException {
        return await(() -> !claiming && held.isEmpty(), most);
    }

    /** Returns after a stop, or throws Sluice's refusal. */
    void claim(Consumer<Claim> start) throws InterruptedException {
        try {
            int failures = 0;
            for (int room = awaitRoom(); room > 0; room = awaitRoom()) {
                try {
                    claim(room, failures == 0 ? POLL : Duration.ZERO).forEach(claim -> admit(claim, start));
                    if (failures > 1) {
                        Worker.LOG.log(INFO, "Claiming jobs again");
                    }
                    failures = 0;
                } catch (SluiceException e) {
                    claimFailed(e, failures++);
                }
            }
        } finally {
            synchronized (this) {
                claiming = false;
                notifyAll();
            }
        }
    }

    void settle() throws InterruptedException {
        while (true) {
            settle(take());
        }
    }

    private synchronized int awaitRoom() throws InterruptedException {
        while (!stopping && held.size() >= concurrency) {
            wait();
        }
        return stopping ? 0 : Math.min(concurrency - held.size(), MOST_ITEMS);
    }

    private List<Claim> claim(int room, Duration wait) throws InterruptedException {
        byte[] body = Connection.encode(Connection.JSON, ask.put("max", room).put("wait", wait.toString()));
        JsonNode answer = connection.send(connection.request("POST", "/v1/claims", body));
        return answer.path("items").valueStream().map(Claim::new).toList();
    }

    private synchronized void admit(Claim claim, Consumer<Claim> start) {
        held.add(claim);
        if (stopping) {
            claim.cancel();
        }
        start.accept(claim);
    }

    private void claimFailed(SluiceException failure, int earlierFailures) throws InterruptedException {
        if (failure.refused()) {
            throw failure;
        }
        // A single failure is mostly a kept socket that the other end has closed.
        if (earlierFailures == 1) {
            Worker.LOG.log(WARNING, "Cannot claim jobs for now: " + failure.getMessage());
        }
        await(() -> stopping, failure.backoff(earlierFailures));
    }

    /** Waits for outcomes, and gives as many as fit one call. */
    private synchronized List<Outcome> take() throws InterruptedException {
        while (outbox.isEmpty()) {
            wait();
        }
        var group = new ArrayList<Outcome>();
        int room = Outcome.MOST_BYTES;
        while (!outbox.isEmpty() && group.size() < MOST_ITEMS && outbox.element().json.length <= room) {
            room -= outbox.element().json.length;
            group.add(outbox.remove());
        }
        return group;
    }

    private void settle(List<Outcome> group) throws InterruptedException {
        try {
            JsonNode answers = connection
                    .resend(connection.request("POST", "/v1/claims/settle", body(group)), e -> !e.refused())
                    .path("items");
            for (int i = 0; i < group.size(); i++) {
                if (answers.path(i).path("status").asText().equals("invalid")) {
                    refused(group.get(i), answers.path(i).path("error").asText());
                } else {
                    forget(group.get(i).claim);
                }
            }
        } catch (SluiceException refusal) {
            if (group.size() == 1) {
                refused(group.get(0), String.valueOf(refusal.getMessage()));
                return;
            }
            // One outcome can spoil a whole call, as by nesting too deep. Sent alone, it spoils only itself.
            for (Outcome outcome : group) {
                settle(List.of(outcome));
            }
        }
    }

    private static byte[] body(List<Outcome> group) {
        var body = new ByteArrayOutputStream();
        for (Outcome outcome : group) {
            body.writeBytes((body.size() == 0 ? "{\"items\":[" : ",").getBytes(UTF_8));
            body.writeBytes(outcome.json);
        }
        body.writeBytes("]}".getBytes(UTF_8));
        return body.toByteArray();
    }

    private void refused(Outcome outcome, String cause) {
        String error = "Sluice refused the outcome: " + cause;
        Worker.LOG.log(WARNING, error);
        if (outcome.secondTry) {
            forget(outcome.claim);
        } else {
            finished(Outcome.refused(outcome.claim, error));
        }
    }

    private synchronized void forget(Claim claim) {
        held.remove(claim);
        notifyAll();
    }

    private synchronized boolean await(BooleanSupplier condition, Duration most) throws InterruptedException {
        long deadline = System.nanoTime() + most.toNanos();
        while (!condition.getAsBoolean()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }
}
