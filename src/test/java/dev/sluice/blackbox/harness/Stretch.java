package dev.sluice.blackbox.harness;

import static dev.sluice.blackbox.harness.Claimer.items;
import static dev.sluice.blackbox.harness.Claimer.outcome;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A durable function from one claim to its outcome, which a test steps by hand. Most calls give the item's answer. */
public record Stretch(Claimer worker, JsonNode claimed) {

    /** Waits for the worker's next job. */
    public static Stretch next(Claimer worker) {
        return new Stretch(worker, worker.next());
    }

    /** Waits for the worker's next job, which must be this one. */
    public static Stretch next(Claimer worker, String id) {
        Stretch next = next(worker);
        assertThat(next.id()).as("the next job").isEqualTo(id);
        return next;
    }

    public String id() {
        return claimed.required("id").asText();
    }

    /** The same claim, with its calls made by another worker, such as one at another replica. */
    public Stretch through(Claimer other) {
        return new Stretch(other, claimed);
    }

    /** An item to build on. */
    public ObjectNode item(String kind, String name) {
        return Claimer.beat(claimed).put("kind", kind).put("name", name);
    }

    /** The item of a step's try that has ended, to build on. */
    public ObjectNode tried(String name, int attempt) {
        return item("step", name).put("attempt", attempt).put("took", 0);
    }

    public JsonNode send(ObjectNode item) {
        return sendAll(List.of(item)).get(0);
    }

    public List<JsonNode> sendAll(List<ObjectNode> items) {
        List<JsonNode> answers = items(worker.service().post("/v1/claims/steps", Map.of("items", items)));
        assertThat(answers).hasSameSizeAs(items);
        return answers;
    }

    /** A step that ends well at its first try. */
    public JsonNode step(String name, Object value) {
        return send(tried(name, 1).putPOJO("value", value));
    }

    /** Stores so many uses of one step's name, each with its number as its value. */
    public void steps(String name, int count) {
        for (int first = 1; first <= count; first += 1000) {
            List<ObjectNode> items = IntStream.rangeClosed(first, Math.min(count, first + 999))
                    .mapToObj(
                            use -> tried(use == 1 ? name : name + "#" + use, 1).put("value", use))
                    .toList();
            sendAll(items).forEach(answer -> assertFields(answer, "{status: 'held', state: 'succeeded'}"));
        }
    }

    public JsonNode sleep(String name, String time) {
        return send(item("sleep", name).put("for", time));
    }

    /** The item of a wait with no time-out, to build on. */
    public ObjectNode waiting(String name, String... signals) {
        return item("wait", name).putPOJO("signals", List.of(signals));
    }

    /** Waits for the signal that the name stands for: {@code go} for {@code go#2}. */
    public JsonNode await(String name) {
        return send(waiting(name, name.replaceFirst("#\\d+$", "")));
    }

    public JsonNode start(String name, ObjectNode job) {
        return send(item("start", name).set("job", job));
    }

    /** Starts a child that must be accepted, and gives its id. */
    public String child(String name, ObjectNode job) {
        JsonNode answer = start(name, job);
        assertFields(answer, "{status: 'held', state: 'succeeded'}");
        return answer.required("value").asText();
    }

    public JsonNode join(String name, String... children) {
        return send(item("join", name).putPOJO("children", List.of(children)));
    }

    /** The outcome of suspending on these entries. */
    public ObjectNode suspension(String... on) {
        return outcome(claimed, "suspended").putPOJO("on", List.of(on));
    }

    public void suspend(String... on) {
        settle(suspension(on));
    }

    /** Begins to wait for a signal that has not come, and suspends on it. */
    public void suspendUntil(String signal) {
        assertFields(await(signal), "{status: 'held', state: 'waiting'}");
        suspend(signal);
    }

    public void succeed(Object result) {
        settle(Claimer.succeeded(claimed).putPOJO("result", result));
    }

    public void failForGood(String error) {
        settle(Claimer.failed(claimed, error).put("permanent", true));
    }

    public void settle(ObjectNode outcome) {
        assertFields(items(worker.settleAll(List.of(outcome))).get(0), "{status: 'settled'}");
    }
}
