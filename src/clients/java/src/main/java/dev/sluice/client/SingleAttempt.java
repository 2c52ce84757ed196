package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Claims, runs and settles one job, for a test that decides when jobs run. It sends no heartbeats. */
final class SingleAttempt {
    private SingleAttempt() {}

    /** Says whether a job was due. */
    static boolean run(Client client, Handlers handlers) throws InterruptedException {
        var asked = Map.of("worker", "test", "types", handlers.types());
        JsonNode items = client.call(
                        client.connection().request("POST", "/v1/claims", Json.write(Json.MAPPER, asked)),
                        Connection::isPage)
                .path("items");
        if (items.isEmpty()) {
            return false;
        }

        settle(client, attempt(client, handlers, new Claim(items.get(0))).withLog());
        return true;
    }

    /** On another thread, so that it has as little of its caller's context as it would in a worker. */
    @SuppressWarnings("FutureReturnValueIgnored") // The calls are sent until the attempt is over.
    private static Outcome attempt(Client client, Handlers handlers, Claim claim) throws InterruptedException {
        var calls = new StepCalls(client.connection());
        ExecutorService threads = Executors.newCachedThreadPool(Worker.daemons("sluice-job"));
        try {
            threads.submit(() -> {
                calls.run();
                return true;
            });
            return threads.submit(() -> {
                        claim.begin();
                        try {
                            Outcome outcome =
                                    handlers.run(claim, new ClaimHost(claim, client, calls, new Shutdown(true)));
                            return claim.decided().orElse(outcome);
                        } finally {
                            claim.end();
                        }
                    })
                    .get();
        } catch (ExecutionException crash) {
            return Outcome.crashed(claim, crash);
        } finally {
            threads.shutdownNow();
        }
    }

    private static void settle(Client client, Outcome outcome) {
        byte[] body = Outbox.body(Json.object(), "items", List.of(outcome));
        JsonNode answer = client.call(
                        client.connection().request("POST", "/v1/claims/settle", body), Connection.statuses("items", 1))
                .at("/items/0");
        outcome.replacement(answer).ifPresent(other -> settle(client, other));
    }
}
