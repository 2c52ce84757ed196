package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one job to its end in a test, with a worker's handlers, middleware and mapper, and with no server. The handler is
 * suspended and replayed as it would be, on the caller's thread, but sleeps, backoffs and time-outs pass at once.
 */
public final class TestRun {

    /** As many as a job may have entries, so that a function which never ends fails its test. */
    private static final int MOST_RUNS = 10_000;

    private final Handlers handlers;
    private final ObjectNode item;
    private final TestHost host;

    /** By the name of the step that starts the child. */
    private final Map<String, Supplier<JsonNode>> givenOutcomes = new HashMap<>();

    private final List<String> logs = new ArrayList<>();

    public TestRun(Worker worker, NewJob job) {
        this(
                worker.handlers(),
                toJson(worker.handlers(), job),
                UUID.randomUUID().toString());
    }

    private TestRun(Handlers handlers, JsonNode job, String id) {
        this.handlers = handlers;
        this.item = Json.object().put("queue", "default").setAll((ObjectNode) job);
        this.item.put("id", id).put("claim", id).put("attempt", 1);
        this.host = new TestHost(item, handlers.mapper(), this::childResult);
    }

    /** Adds a signal for the job to take. */
    public TestRun signal(String name, @Nullable Object value) {
        host.signal(name, toJson(handlers, value));
        return this;
    }

    /** Gives the result of the child that this step starts. Otherwise a join runs the worker's handler for it. */
    public TestRun childSucceeds(String step, @Nullable Object result) {
        JsonNode json = toJson(handlers, result);
        givenOutcomes.put(step, () -> json);
        return this;
    }

    public TestRun childFails(String step, String error) {
        givenOutcomes.put(step, () -> {
            throw JobException.permanent(error);
        });
        return this;
    }

    /**
     * Runs the job, and gives its result.
     *
     * @throws Exception what the handler threw, such as {@link StepFailed}. Only steps are retried
     * @throws AssertionError if the job could never end, as when it waits for a signal that was not given
     */
    public <R> R result(Class<R> type) throws Exception {
        return Json.read(handlers.mapper(), run(), type, "the result");
    }

    /** The entries so far, oldest first. */
    public List<Step> steps() {
        return host.steps();
    }

    /** The lines that its handler has logged so far, oldest first. */
    public List<String> logs() {
        return List.copyOf(logs);
    }

    /** The children that were started, in order, as JSON carries them. */
    public List<JsonNode> children() {
        return host.children();
    }

    private JsonNode run() throws Exception {
        String type = item.path("type").asText();
        if (!handlers.types().contains(type)) {
            throw new AssertionError("the worker has no handler for the type " + type
                    + ". Give it one, or give a child's result with childSucceeds");
        }
        for (int runs = 0; runs < MOST_RUNS; runs++) {
            JsonNode outcome = runOnce();
            if (outcome.path("outcome").asText().equals("succeeded")) {
                return outcome.path("result");
            }
            host.wake(Json.stream(outcome.path("on")).map(JsonNode::asText).toList());
        }
        throw new AssertionError("the job has not ended after " + MOST_RUNS + " runs");
    }

    private JsonNode runOnce() throws Exception {
        var claim = new Claim(item.put("steps", host.steps().size()));
        claim.begin();
        try {
            return Json.parse(handlers.runOrThrow(claim, host).json);
        } finally {
            claim.end();
            claim.log.unconfirmed().forEach(line -> logs.add(line.text()));
            if (claim.cancelled()) {
                // That interrupt was for the handler, not for the test.
                Thread.interrupted();
            }
        }
    }

    private JsonNode childResult(Step start) throws Exception {
        Supplier<JsonNode> given = givenOutcomes.get(start.name());
        return given != null
                ? given.get()
                : new TestRun(handlers, start.json().path("job"), start.value().asText()).run();
    }

    private static JsonNode toJson(Handlers handlers, @Nullable Object value) {
        return Json.parse(Json.write(handlers.mapper(), value));
    }
}
