package dev.sluice.client;

import static java.lang.System.Logger.Level.WARNING;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.client.spi.Transport.Request;
import java.util.List;
import java.util.Map;

/** Makes an attempt's calls to Sluice under its claim, and through outages. */
record ClaimHost(Claim claim, Client client, StepCalls stepCalls, Shutdown shutdown) implements Host {

    @Override
    public void save(Object checkpoint) throws InterruptedException {
        var body = Map.of("items", List.of(Map.of("claim", claim.token, "checkpoint", checkpoint)));
        Connection connection = client.connection();
        Request request = connection.request("POST", Heartbeats.PATH, Json.write(client.mapper(), body));
        boolean interrupted = Thread.interrupted();
        try {
            JsonNode answer = Connection.resend(
                    () -> connection.send(request, Connection.statuses("items", 1)),
                    failure -> !failure.refused() && !claim.dropped());
            Heartbeats.heed(claim, answer.path("items").path(0));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public List<StepResult> results() {
        return client.results(claim.id());
    }

    @Override
    public List<Step> steps() {
        return Connection.pages(Client.stepsPath(claim.id()), this::page)
                .map(Step::of)
                .toList();
    }

    @Override
    public JsonNode record(ObjectNode item) {
        JsonNode answer = stepCalls.send(claim, item);
        if (answer instanceof ObjectNode tooLarge && answer.hasNonNull("cursor")) {
            String query =
                    "?limit=1&cursor=" + Connection.escape(answer.path("cursor").asText());
            tooLarge.set("value", page(Client.stepsPath(claim.id()) + query).at("/items/0/value"));
        }
        return answer;
    }

    @Override
    public void excuseIfShuttingDown() {
        if (Monitors.despiteInterrupts(shutdown::begunWithinATick)) {
            claim.cancel();
        }
    }

    /** Even a refusal is waited out. A handler that caught it would go on, as if a step that has ended had failed. */
    private JsonNode page(String path) {
        Connection connection = client.connection();
        return Monitors.despiteInterrupts(() -> {
            for (int failures = 0; !claim.cancelled(); failures++) {
                try {
                    return connection.send(connection.get(path), Connection::isPage);
                } catch (SluiceException failure) {
                    if (failures == 1) {
                        Worker.LOG.log(
                                WARNING, "Cannot read the steps of " + claim + " for now: " + failure.getMessage());
                    }
                    Thread.sleep(failure.backoff(failures).toMillis());
                }
            }
            throw RunEnded.toldToGiveUp();
        });
    }
}
