package dev.sluice.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Sends the durable calls of all a worker's jobs together, while each caller waits for its own answer. */
final class StepCalls {

    /** Sluice commits one while the next gathers and travels. */
    static final int MOST_CALLS = 2;

    private static final Duration TICK = Duration.ofMillis(200);

    private static final class Call extends Outbox.Item {

        /** Not a CompletableFuture: to wait on one may run a pool's other tasks, and so another branch, on this thread. */
        final BlockingQueue<JsonNode> answer = new ArrayBlockingQueue<>(1);

        Call(Claim claim, ObjectNode fields) {
            super(claim, Json.MAPPER, fields);
        }
    }

    private final Outbox<Call> outbox;

    StepCalls(Connection connection) {
        outbox =
                new Outbox<>(connection, "/v1/claims/steps", "record steps", (call, answer) -> call.answer.add(answer));
    }

    /** An interrupt does not end the wait, since a step that has done its work must be recorded even at a shutdown. */
    JsonNode send(Claim claim, ObjectNode item) {
        var call = new Call(claim, item);
        outbox.add(List.of(call));
        return Monitors.despiteInterrupts(() -> await(call));
    }

    void run() throws InterruptedException {
        outbox.send();
    }

    private static JsonNode await(Call call) throws InterruptedException {
        while (!call.claim.dropped()) {
            JsonNode answer = call.answer.poll(TICK.toMillis(), MILLISECONDS);
            if (answer != null) {
                return answer;
            }
        }
        return Outbox.lost();
    }
}
