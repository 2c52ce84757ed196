package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.client.Step.Kind;
import dev.sluice.client.Step.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** Stands in for Sluice in a {@link TestRun}: keeps one job's entries and signals, and ends its waits when asked. */
final class TestHost implements Host {

    private static final int DEFAULT_ATTEMPTS = 3;

    interface Children {
        /** Throws if the child does not succeed. */
        JsonNode result(Step start) throws Exception;
    }

    private final ObjectNode job;
    private final ObjectMapper mapper;
    private final Children children;

    // All guarded by this. An entry is the latest item that was sent for its name, with the fields that Sluice adds.
    private final Map<String, ObjectNode> entries = new LinkedHashMap<>();
    private final List<JsonNode> unread = new ArrayList<>();
    private final Map<String, Step> startsByChild = new LinkedHashMap<>();
    private final Map<String, JsonNode> endsByChild = new HashMap<>();

    /** @param job the item of its next claim */
    TestHost(ObjectNode job, ObjectMapper mapper, Children children) {
        this.job = job;
        this.mapper = mapper;
        this.children = children;
    }

    @Override
    public synchronized void save(Object checkpoint) {
        job.set("checkpoint", Json.parse(Json.write(mapper, checkpoint)));
    }

    @Override
    public List<StepResult> results() {
        return List.of();
    }

    @Override
    public synchronized List<Step> steps() {
        return entries.values().stream().map(entry -> Step.of(entry.deepCopy())).toList();
    }

    @Override
    public synchronized JsonNode record(ObjectNode item) {
        ObjectNode entry = entries.computeIfAbsent(item.path("name").asText(), name -> Json.object());
        entry.remove("error");
        entry.put("state", "waiting").setAll(item);
        switch (Kind.of(item)) {
            case STEP -> recordTry(entry, item);
            case WAIT -> takeSignal(entry);
            case START -> start(entry);
            case SLEEP, JOIN -> {}
        }
        return entry.deepCopy().put("status", "held");
    }

    @Override
    public void excuseIfShuttingDown() {
        // There is no worker to shut down.
    }

    synchronized void signal(String name, JsonNode value) {
        unread.add(Json.object().put("name", name).set("value", value));
    }

    synchronized List<JsonNode> children() {
        return startsByChild.values().stream()
                .map(start -> start.json().path("job"))
                .toList();
    }

    /** Lets time pass for the entries that the job is suspended on. */
    synchronized void wake(List<String> names) {
        List<ObjectNode> waiting = names.stream().map(entries::get).toList();
        if (!waiting.isEmpty() && waiting.stream().allMatch(TestHost::waitsForEver)) {
            throw new AssertionError("the job waits for " + String.join(" and ", names)
                    + " with no time-out, and no such signal is left. Give one with signal()");
        }
        for (ObjectNode entry : waiting) {
            if (Kind.of(entry) == Kind.JOIN) {
                join(entry);
            } else if (entry.has("for")) {
                succeed(entry, Json.MAPPER.nullNode());
            }
        }
    }

    private void recordTry(ObjectNode entry, JsonNode item) {
        if (!item.has("attempt")) {
            entry.put("state", "running");
            return;
        }
        int attempts = item.path("attempt").asInt();
        int most = item.at("/retry/attempts").asInt(job.at("/retry/attempts").asInt(DEFAULT_ATTEMPTS));
        entry.put("attempts", attempts);
        if (!item.has("error")) {
            succeed(entry, item.path("value"));
        } else if (item.path("permanent").asBoolean() || attempts >= most) {
            entry.put("state", "failed");
        }
    }

    private void takeSignal(ObjectNode entry) {
        List<JsonNode> names = Json.stream(entry.path("signals")).toList();
        for (int i = 0; i < unread.size(); i++) {
            if (names.contains(unread.get(i).path("name"))) {
                succeed(entry, unread.remove(i));
                return;
            }
        }
    }

    private void start(ObjectNode entry) {
        String id = UUID.randomUUID().toString();
        startsByChild.put(id, Step.of(succeed(entry, entry.textNode(id))));
    }

    private void join(ObjectNode entry) {
        List<JsonNode> ends = Json.stream(entry.path("children"))
                .map(id -> endsByChild.computeIfAbsent(id.asText(), this::runChild))
                .toList();
        ArrayNode results = entry.arrayNode();
        for (JsonNode end : ends) {
            if (Status.of(end) == Status.FAILED) {
                fail(entry, end.path("error").asText());
                return;
            }
            results.add(end.path("value"));
        }
        succeed(entry, results);
    }

    private JsonNode runChild(String id) {
        Step start = Objects.requireNonNull(startsByChild.get(id), () -> id + " is no child of this job");
        try {
            return succeed(Json.object(), children.result(start));
        } catch (Exception failure) {
            return fail(Json.object(), "the child " + id + " failed: " + Outcome.error(failure));
        }
    }

    private static boolean waitsForEver(JsonNode entry) {
        return Kind.of(entry) == Kind.WAIT && !entry.has("for");
    }

    private static ObjectNode succeed(ObjectNode entry, JsonNode value) {
        return entry.put("state", "succeeded").set("value", value);
    }

    private static ObjectNode fail(ObjectNode entry, String error) {
        return entry.put("state", "failed").put("error", error);
    }
}
