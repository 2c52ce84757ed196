package dev.sluice.client;

import static dev.sluice.client.Connection.escape;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.client.spi.Transport;
import dev.sluice.client.spi.Transport.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Submits and reads jobs. It is immutable, and threads may share one. While Sluice is full or away, a call is sent again
 * for a minute, and then throws {@link SluiceException}.
 */
public final class Client {

    private static final byte[] NO_BODY = {};

    /** The longest wait of one call, which is below the usual time-outs of proxies. */
    private static final Duration SLICE = Duration.ofSeconds(25);

    private final Connection connection;
    private final ObjectMapper mapper;
    private final Duration retryFor;

    /** The URL is that in {@code SLUICE_URL}, or else {@code http://localhost:8080}. */
    public Client() {
        this(Optional.ofNullable(System.getenv("SLUICE_URL"))
                .filter(url -> !url.isBlank())
                .orElse("http://localhost:8080"));
    }

    /** The token is that in {@code SLUICE_TOKEN}, if any. */
    public Client(String url) {
        this(new HttpTransport(url));
    }

    public Client(Transport transport) {
        this(new Connection(transport, System.getenv("SLUICE_TOKEN")), Json.MAPPER, Duration.ofMinutes(1));
    }

    private Client(Connection connection, ObjectMapper mapper, Duration retryFor) {
        this.connection = connection;
        this.mapper = mapper;
        this.retryFor = retryFor;
    }

    public Client withToken(String token) {
        return new Client(new Connection(connection.transport(), token), mapper, retryFor);
    }

    /** The mapper of inputs, results, checkpoints, signals and the values of steps. */
    public Client withMapper(ObjectMapper mapper) {
        return new Client(connection, mapper, retryFor);
    }

    public Client withRetryFor(Duration retryFor) {
        return new Client(connection, mapper, retryFor);
    }

    public StoredJob submit(NewJob job) {
        return submit(job, UUID.randomUUID().toString());
    }

    public StoredJob submit(NewJob job, String idempotencyKey) {
        return StoredJob.of(store("/v1/jobs", job, idempotencyKey, Client::isJob));
    }

    /** Stores all the jobs or none. If some come {@link NewJob#after after} others, they make a workflow. */
    public Batch batch(List<NewJob> jobs) {
        return batch(jobs, UUID.randomUUID().toString());
    }

    public Batch batch(List<NewJob> jobs, String idempotencyKey) {
        return Batch.of(store("/v1/batches", Map.of("jobs", jobs), idempotencyKey, Client::isBatch));
    }

    /** The callback is a URL to tell of the batch's end, or the input of an {@code http} job. */
    public Batch batch(List<NewJob> jobs, String idempotencyKey, Object callback) {
        return Batch.of(
                store("/v1/batches", Map.of("jobs", jobs, "callback", callback), idempotencyKey, Client::isBatch));
    }

    public StoredJob get(String id) {
        return get(id, Duration.ZERO);
    }

    /** Waits until the job is final, or for this long. */
    public StoredJob get(String id, Duration wait) {
        return StoredJob.of(await(
                "/v1/jobs/" + escape(id),
                wait,
                Client::isJob,
                job -> State.of(job).isFinal()));
    }

    public Batch getBatch(String id, Duration wait) {
        return Batch.of(await(
                "/v1/batches/" + escape(id),
                wait,
                Client::isBatch,
                batch -> Batch.of(batch).finished()));
    }

    public StoredJob cancel(String id) {
        return StoredJob.of(
                call(connection.request("POST", "/v1/jobs/" + escape(id) + "/cancel", NO_BODY), Client::isJob));
    }

    /** The results of the jobs that this one ran after. */
    public List<StepResult> results(String id) {
        return list("/v1/jobs/" + escape(id) + "/results").map(StepResult::of).toList();
    }

    /** A durable function's steps, sleeps, waits, starts and joins, oldest first. */
    public List<Step> steps(String id) {
        return list(stepsPath(id)).map(Step::of).toList();
    }

    /** The lines that the job's attempts have logged, oldest first. */
    public List<LogLine> logs(String id) {
        return list("/v1/jobs/" + escape(id) + "/logs").map(LogLine::of).toList();
    }

    /**
     * Follows a job from what is stored to its final state, which is the last event. It blocks for each, and resumes after
     * an outage. Close it to stop sooner, from any thread.
     */
    public Stream<JobEvent> events(String id) {
        return Follower.events(this, "/v1/jobs/" + escape(id) + "/events");
    }

    /** Sends a value to a job's {@link Job#wait(String, Class) wait}. It is kept if the job does not wait yet. */
    public void signal(String id, String name, @Nullable Object value) {
        signal(id, name, value, UUID.randomUUID().toString());
    }

    public void signal(String id, String name, @Nullable Object value, String idempotencyKey) {
        signal(Json.object().put("job", id), name, value, idempotencyKey);
    }

    /** Signals the queue's unfinished job that has this {@link NewJob#unique unique} name, and gives its id. */
    public String signalUnique(String queue, String unique, String name, @Nullable Object value) {
        return signalUnique(queue, unique, name, value, UUID.randomUUID().toString());
    }

    public String signalUnique(
            String queue, String unique, String name, @Nullable Object value, String idempotencyKey) {
        return signal(Json.object().put("queue", queue).put("unique", unique), name, value, idempotencyKey);
    }

    /** Lets jobs of this type be submitted before any worker has asked for one, and resets its defaults. */
    public void declare(String type) {
        put("/v1/types/" + escape(type), Map.of());
    }

    public void declare(String type, Duration timeout, Retry retry) {
        put("/v1/types/" + escape(type), Map.of("timeout", timeout.toString(), "retry", retry));
    }

    static String stepsPath(String id) {
        return "/v1/jobs/" + escape(id) + "/steps";
    }

    Connection connection() {
        return connection;
    }

    ObjectMapper mapper() {
        return mapper;
    }

    JsonNode put(String path, Object body) {
        return call(connection.request("PUT", path, Json.write(mapper, body)), answer -> answer.has("name"));
    }

    JsonNode call(Request request, Predicate<JsonNode> expected) {
        return call(request, expected, failure -> true);
    }

    /** @param worthWaiting narrows the failures after which it is sent again */
    JsonNode call(Request request, Predicate<JsonNode> expected, Predicate<SluiceException> worthWaiting) {
        return resend(() -> connection.send(request, expected), worthWaiting);
    }

    <T> T resend(Monitors.Wait<T> call, Predicate<SluiceException> worthWaiting) {
        long start = System.nanoTime();
        try {
            return Connection.resend(
                    call,
                    worthWaiting.and(
                            failure -> failure.passing() && since(start).compareTo(retryFor) < 0));
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private String signal(ObjectNode address, String name, @Nullable Object value, String idempotencyKey) {
        ObjectNode body = address.put("name", name).putPOJO("value", value);
        return store("/v1/signals", body, idempotencyKey, answer -> answer.has("job"))
                .path("job")
                .asText();
    }

    private Stream<JsonNode> list(String path) {
        return Connection.pages(path, page -> call(connection.get(page), Connection::isPage));
    }

    private JsonNode store(String path, Object body, String idempotencyKey, Predicate<JsonNode> expected) {
        Request request = connection.request("POST", path, Json.write(mapper, body));
        return call(request.header("Idempotency-Key", idempotencyKey), expected);
    }

    /** Each try asks for what is left of the wait, and the last for none, so no proxy's time-out can end the call. */
    private JsonNode await(String path, Duration wait, Predicate<JsonNode> expected, Predicate<JsonNode> ended) {
        long start = System.nanoTime();
        int failures = 0;
        for (Duration left = wait; left.compareTo(Duration.ZERO) > 0; left = wait.minus(since(start))) {
            Duration slice = left.compareTo(SLICE) < 0 ? left : SLICE;
            Request request = connection.get(path + "?wait=" + slice.toMillis() + "ms");
            try {
                JsonNode answer = connection.send(request.timeout(slice.plus(Connection.TIMEOUT)), expected);
                if (ended.test(answer) || since(start).compareTo(wait) >= 0) {
                    return answer;
                }
                // A replica that is shutting down answers at once.
                sleep(Duration.ofMillis(100));
            } catch (SluiceException failure) {
                if (!failure.passing()) {
                    throw failure;
                }
                sleep(failure.backoff(failures++));
            } catch (InterruptedException e) {
                throw interrupted(e);
            }
        }
        return call(connection.get(path), expected);
    }

    private static boolean isJob(JsonNode answer) {
        return answer.has("id") && answer.has("state");
    }

    private static boolean isBatch(JsonNode answer) {
        return answer.has("id") && answer.has("finished");
    }

    static void sleep(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static Duration since(long startNanos) {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    private static SluiceException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return SluiceException.unanswered("interrupted while waiting for Sluice", cause);
    }
}
