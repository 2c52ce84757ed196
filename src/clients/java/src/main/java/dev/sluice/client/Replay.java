package dev.sluice.client;

import static java.lang.System.Logger.Level.ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.client.Step.Kind;
import dev.sluice.client.Step.Status;
import java.lang.reflect.Type;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers the durable calls of one run of a handler: from the stored entries if they have ended, and else anew. */
final class Replay {

    private static final int MOST_VALUE_BYTES = 1024 * 1024;

    private record Key(String name, Kind kind) {}

    final Branches branches;

    private final Claim claim;
    private final ObjectMapper mapper;
    private final Host host;

    /** Guarded by this. Null until the first durable call. */
    private @Nullable Map<Key, Step> stored;

    Replay(Claim claim, ObjectMapper mapper, Host host) {
        this.branches = new Branches(claim);
        this.claim = claim;
        this.mapper = mapper;
        this.host = host;
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // The type is a Class<T>, or that of a TypeReference<T>.
    <T> T step(String name, Type type, Callable<?> work, Retry retry) {
        JavaType valueType = mapper.constructType(type);
        // Erasure would hide from Jackson that the elements of a List<Shape> need their type ids.
        ObjectWriter writer = valueType.hasGenericTypes() ? mapper.writerFor(valueType) : mapper.writer();
        return call(name, Kind.STEP, (counted, value) -> read(counted, value, valueType), key -> {
            if (!stored().containsKey(key)) {
                return attempt(key, 1, work, writer, retry);
            }
            JsonNode entry = send(item(key));
            return Status.of(entry) == Status.RUNNING
                    ? attempt(key, entry.path("attempts").asInt() + 1, work, writer, retry)
                    : entry;
        });
    }

    void sleep(String name, Duration time) {
        ask(name, Kind.SLEEP, (counted, value) -> value, item -> item.put("for", notNegative(time)));
    }

    <T> @Nullable Signal<T> await(List<String> signals, Class<T> type, @Nullable Duration timeout) {
        return this.<@Nullable Signal<T>>ask(
                String.join("|", signals),
                Kind.WAIT,
                (counted, signal) -> signal.isObject()
                        ? new Signal<T>(signal.path("name").asText(), read(counted, signal.path("value"), type))
                        : null,
                item -> {
                    signals.forEach(item.putArray("signals")::add);
                    if (timeout != null) {
                        item.put("for", notNegative(timeout));
                    }
                });
    }

    String start(String name, NewJob job) {
        return ask(
                name,
                Kind.START,
                (counted, id) -> id.asText(),
                item -> item.set(
                        "job", write("the job of the step \"" + name + "\"", mapper.writer(), job, Outbox.MOST_BYTES)));
    }

    <T> List<T> join(List<String> ids, Class<T> type) {
        if (ids.isEmpty()) {
            branches.check("join");
            return List.of();
        }
        JavaType list = mapper.getTypeFactory().constructCollectionType(List.class, type);
        return ask(
                "join:" + sha256(String.join(",", ids), 12),
                Kind.JOIN,
                (counted, results) -> read(counted, results, list),
                item -> ids.forEach(item.putArray("children")::add));
    }

    String idempotencyKey() {
        String step = branches.currentStep();
        if (step == null) {
            throw new IllegalStateException(
                    "only a step has an idempotency key: ask inside its function, on its thread");
        }
        return claim.id() + "-" + sha256(step, 16);
    }

    /** A call that Sluice alone carries out. */
    private <T extends @Nullable Object> T ask(
            String name, Kind kind, BiFunction<String, JsonNode, T> reader, Consumer<ObjectNode> fields) {
        return call(name, kind, reader, key -> {
            ObjectNode item = item(key);
            fields.accept(item);
            return send(item);
        });
    }

    /**
     * @param reader is given the counted name and the value. It runs within the call, lest a slow one look like quiet
     * @param anew gives the entry as it stands afterwards
     */
    private <T extends @Nullable Object> T call(
            String name, Kind kind, BiFunction<String, JsonNode, T> reader, Function<Key, JsonNode> anew) {
        String counted = branches.begin(name);
        try {
            var key = new Key(counted, kind);
            Step earlier = stored().get(key);
            JsonNode entry = earlier != null && earlier.state().hasEnded() ? earlier.json() : anew.apply(key);
            return switch (Status.of(entry)) {
                case SUCCEEDED -> reader.apply(counted, entry.path("value"));
                case FAILED -> throw new StepFailed(counted, entry.path("error").asText());
                default -> throw branches.suspendOn(counted);
            };
        } finally {
            branches.end(name);
        }
    }

    private synchronized Map<Key, Step> stored() {
        if (stored == null) {
            stored = claim.item.path("steps").asInt() == 0
                    ? Map.of()
                    : host.steps().stream()
                            .collect(toMap(
                                    step -> new Key(step.name(), step.kind()), step -> step, (old, last) -> last));
        }
        return stored;
    }

    /** Runs a step's function once, and records how that ended. */
    private JsonNode attempt(Key key, int attempt, Callable<?> work, ObjectWriter writer, Retry retry) {
        ObjectNode item = item(key).put("attempt", attempt);
        Object result;
        try {
            result = run(key.name, work, item);
        } catch (Throwable thrown) {
            describe(key.name, Causes.unwrap(thrown), item);
            return send(item.set("retry", retry.fields()));
        }
        JsonNode value = write("the value of the step \"" + key.name + "\"", writer, result, MOST_VALUE_BYTES);
        return ((ObjectNode) send(item.set("value", value))).set("value", value);
    }

    private @Nullable Object run(String step, Callable<?> work, ObjectNode item) throws Exception {
        branches.enter(step);
        // A step that runs side by side with others has a thread of the handler's choice.
        String earlier = Mdc.swap(claim.id());
        long start = System.nanoTime();
        try {
            return work.call();
        } finally {
            Mdc.swap(earlier);
            item.put("took", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
            branches.leave();
        }
    }

    /** Logs a failed try and adds it to the item, or throws if this is not to count as one. */
    private void describe(String step, Throwable thrown, ObjectNode item) {
        if (thrown instanceof Postponed postponed) {
            throw postponed;
        }
        if (thrown instanceof RunEnded || Outcome.isFullHeap(thrown)) {
            throw (Error) thrown;
        }
        if (thrown instanceof JobException planned) {
            planned.addTo(item);
        } else if (!claim.cancelled()) {
            host.excuseIfShuttingDown();
        }
        if (claim.cancelled()) {
            throw RunEnded.toldToGiveUp();
        }
        // An interrupt that is left over would close the channel of a log file.
        Thread.interrupted();
        Worker.LOG.log(
                ERROR, "An attempt of the step \"" + step + "\" of " + claim + " failed", Outcome.printable(thrown));
        item.put("error", Outcome.error(thrown));
    }

    private JsonNode send(ObjectNode item) {
        JsonNode answer = host.record(item);
        String status = answer.path("status").asText();
        if (status.equals("invalid")) {
            throw branches.fault("Sluice refused the step \""
                    + item.path("name").asText() + "\": " + answer.path("error").asText());
        }
        if (!status.equals("held")) {
            Heartbeats.heed(claim, answer);
            throw RunEnded.toldToGiveUp();
        }
        return answer;
    }

    private JsonNode write(String what, ObjectWriter writer, @Nullable Object value, int mostBytes) {
        byte[] json;
        try {
            json = Json.write(writer, value);
        } catch (IllegalArgumentException unwritable) {
            throw branches.fault(what + " " + unwritable.getMessage());
        } catch (Throwable thrown) {
            throw branches.fault(what + " cannot be written as JSON: " + Outcome.error(thrown));
        }
        if (json.length > mostBytes) {
            throw branches.fault(
                    what + " is over " + (mostBytes >> 20) + " MiB. Store it elsewhere, and pass its address");
        }
        JsonNode written = Json.parse(json);
        if (written.isMissingNode()) {
            throw branches.fault(what + " cannot be read back as JSON");
        }
        return written;
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // Each caller has the type of T.
    private <T> T read(String step, JsonNode value, Type type) {
        try {
            return Json.read(mapper, value, mapper.constructType(type), "the value of the step \"" + step + "\"");
        } catch (IllegalArgumentException misfit) {
            throw JobException.permanent(String.valueOf(misfit.getMessage()), misfit);
        }
    }

    private static ObjectNode item(Key key) {
        return Json.object().put("name", key.name).put("kind", key.kind.name().toLowerCase(Locale.ROOT));
    }

    /** The time until a deadline that has passed is no mistake. */
    private static String notNegative(Duration time) {
        return Math.max(TimeUnit.MILLISECONDS.convert(time), 0) + "ms";
    }

    private static String sha256(String text, int digits) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
            return HexFormat.of().formatHex(hash, 0, digits / 2);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
