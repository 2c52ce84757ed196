package programs;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.client.Client;
import dev.sluice.client.Job;
import dev.sluice.client.JobException;
import dev.sluice.client.NewJob;
import dev.sluice.client.Postponed;
import dev.sluice.client.Retry;
import dev.sluice.client.StepFailed;
import dev.sluice.client.Worker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A durable function whose input is its script: a list of operations. */
public final class Durable {

    private static final Client CLIENT = new Client();
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    private static final List<String> OPERATIONS = List.of(
            "step",
            "sleep",
            "wait",
            "start",
            "join",
            "all",
            "try",
            "throw",
            "postpone",
            "gate",
            "file",
            "repeat",
            "signal",
            "spawn");

    private final Job<JsonNode> job;
    private final List<String> started = new CopyOnWriteArrayList<>();

    /** How often each line is in the job's file. Guarded by this. */
    private final Map<String, Integer> notes = new HashMap<>();

    private final Path notesFile;

    private Durable(Job<JsonNode> job) throws IOException {
        this.job = job;
        this.notesFile = Path.of(System.getenv("RUNS"), job.id());
        if (Files.exists(notesFile)) {
            Files.readAllLines(notesFile).forEach(line -> notes.merge(line, 1, Integer::sum));
        }
    }

    public static void main(String[] args) {
        Map<String, String> settings = System.getenv();
        var worker = new Worker(CLIENT)
                .concurrency(Integer.parseInt(settings.getOrDefault("CONCURRENCY", "1")))
                .lease(Duration.ofSeconds(Long.parseLong(settings.getOrDefault("LEASE", "30"))))
                .grace(Duration.ofSeconds(1));
        if (!settings.getOrDefault("QUEUE", "").isEmpty()) {
            worker.queues(settings.get("QUEUE").split(","));
        }
        worker.job("script", JsonNode.class, job -> {
                    var script = new Durable(job);
                    script.note("top");
                    return script.run(job.input());
                })
                .run();
    }

    private List<Object> run(JsonNode operations) throws Exception {
        var values = new ArrayList<>();
        for (JsonNode operation : operations) {
            values.add(perform(operation));
        }
        return values;
    }

    private Object perform(JsonNode op) throws Exception {
        String kind = OPERATIONS.stream().filter(op::has).findFirst().orElseThrow();
        JsonNode subject = op.get(kind);
        switch (kind) {
            case "sleep" -> job.sleep(subject.asText(), millis(op.path("ms")));
            case "throw" -> boom(note("threw " + subject.asText()), op.path("times"), false);
            case "postpone" -> {
                if (note("postponed") <= op.path("times").asInt()) {
                    throw new Postponed(millis(subject));
                }
            }
            case "gate" -> {
                note("gate");
                awaitGate(subject);
            }
            case "spawn" -> job.spawn(NewJob.of(subject.path("type").asText(), null));
            case "signal" -> signal(subject);
            default -> {
                return evaluate(kind, subject, op);
            }
        }
        return null;
    }

    private Object evaluate(String kind, JsonNode subject, JsonNode op) throws Exception {
        return switch (kind) {
            case "step" -> step(subject.asText(), op);
            case "wait" ->
                op.has("ms")
                        ? job.wait(texts(subject), JsonNode.class, millis(op.get("ms")))
                        : job.wait(texts(subject), JsonNode.class);
            case "start" -> start(subject.asText(), op.path("job"));
            case "join" -> job.join(subject.isArray() ? texts(subject) : List.copyOf(started), JsonNode.class);
            case "all" -> sideBySide(subject);
            case "try" -> attempt(op);
            case "file" -> run(MAPPER.readTree(new File(subject.asText())));
            default -> repeat(subject.asInt(), op.path("do"));
        };
    }

    private Object step(String name, JsonNode op) {
        Object value = job.step(name, Object.class, () -> work(name, op), retry(op.path("retry")));
        if (op.has("bytes")) {
            return ((String) value).length();
        }
        return op.path("time").asBoolean() ? value instanceof String : value;
    }

    private Object work(String name, JsonNode op) throws Exception {
        int count = note("ran " + name);
        if (op.path("key").asBoolean()) {
            note("key " + job.idempotencyKey());
        }
        if (op.has("gate")) {
            awaitGate(op.get("gate"));
        }
        run(op.path("inside"));
        if (count <= op.path("dies").asInt()) {
            Runtime.getRuntime().halt(137);
        }
        boom(count, op.path("fails"), op.path("permanent").asBoolean());
        if (op.has("bytes")) {
            return "x".repeat(op.get("bytes").asInt());
        }
        if (op.path("time").asBoolean()) {
            return Instant.parse("2027-01-02T03:04:05Z");
        }
        return op.path("unwritable").asBoolean() ? Double.NaN : op.get("value");
    }

    private String start(String name, JsonNode fields) {
        NewJob child = NewJob.of(fields.path("type").asText(), fields.get("input"));
        child = fields.has("queue") ? child.queue(fields.get("queue").asText()) : child;
        child = fields.has("key") ? child.key(fields.get("key").asText()) : child;
        child = fields.has("unique") ? child.unique(fields.get("unique").asText()) : child;
        String id = job.start(name, child);
        started.add(id);
        return id;
    }

    private List<Object> sideBySide(JsonNode branches) throws Exception {
        var tasks = new ArrayList<Callable<Object>>();
        branches.forEach(branch -> tasks.add(() -> run(branch)));
        var values = new ArrayList<>();
        for (Future<Object> branch : THREADS.invokeAll(tasks)) {
            try {
                values.add(branch.get());
            } catch (ExecutionException wrapped) {
                if (wrapped.getCause() instanceof Error error) {
                    throw error;
                }
                throw (Exception) wrapped.getCause();
            }
        }
        return values;
    }

    private Object attempt(JsonNode op) throws Exception {
        try {
            return run(op.path("try"));
        } catch (Throwable thrown) {
            if (!(thrown instanceof StepFailed) && !op.path("everything").asBoolean()) {
                throw thrown;
            }
            List<Object> values = run(op.path("catch"));
            if (op.path("rethrow").asBoolean()) {
                throw thrown;
            }
            return thrown instanceof StepFailed failed
                    ? new Caught(failed.step(), failed.error(), values)
                    : new Caught(null, null, values);
        }
    }

    record Caught(String step, String error, List<Object> values) {}

    private List<Object> repeat(int rounds, JsonNode operations) throws Exception {
        List<Object> last = List.of();
        for (int round = 0; round < rounds; round++) {
            last = run(operations);
        }
        return last;
    }

    private void awaitGate(JsonNode path) throws InterruptedException {
        while (!Files.exists(Path.of(path.asText()))) {
            if (job.cancelled()) {
                throw new InterruptedException("told to give up");
            }
            Thread.sleep(20);
        }
    }

    private synchronized int note(String line) throws IOException {
        Files.writeString(notesFile, line + "\n", CREATE, APPEND);
        return notes.merge(line, 1, Integer::sum);
    }

    private static void signal(JsonNode signal) {
        String name = signal.path("name").asText();
        if (signal.has("job")) {
            CLIENT.signal(signal.get("job").asText(), name, signal.get("value"));
        } else {
            String queue = signal.path("queue").asText("default");
            CLIENT.signalUnique(queue, signal.path("unique").asText(), name, signal.get("value"));
        }
    }

    private static void boom(int count, JsonNode times, boolean permanent) {
        if (count <= times.asInt()) {
            throw permanent ? JobException.permanent("boom " + count) : new IllegalStateException("boom " + count);
        }
    }

    private static Retry retry(JsonNode fields) {
        Retry retry =
                fields.has("attempts") ? Retry.attempts(fields.get("attempts").asInt()) : Retry.defaults();
        retry = fields.has("backoff") ? retry.backoff(duration(fields.get("backoff"))) : retry;
        return fields.has("maxBackoff") ? retry.maxBackoff(duration(fields.get("maxBackoff"))) : retry;
    }

    /** Such as "50ms" or "3d". */
    private static Duration duration(JsonNode text) {
        String time = text.asText();
        if (time.endsWith("ms")) {
            return Duration.ofMillis(Long.parseLong(time.replace("ms", "")));
        }
        return Duration.parse((time.endsWith("d") ? "P" : "PT") + time);
    }

    private static Duration millis(JsonNode count) {
        return Duration.ofMillis(count.asLong());
    }

    private static List<String> texts(JsonNode oneOrMany) {
        return oneOrMany.isArray()
                ? List.of(MAPPER.convertValue(oneOrMany, String[].class))
                : List.of(oneOrMany.asText());
    }
}
