package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Submits and reads jobs. It is immutable, and threads may share one. While Sluice is full or away, a call is sent again
 * for a minute, and then throws {@link SluiceException}.
 */
public final class Client {

    private static final byte[] NO_BODY = {};

    private final Connection connection;
    private final ObjectMapper mapper;
    private final Duration retryFor;

    /** The token is that in {@code SLUICE_TOKEN}, if any. */
    public Client(String url) {
        this(
                Connection.to(url),
                new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES),
                Duration.ofMinutes(1));
    }

    private Client(Connection connection, ObjectMapper mapper, Duration retryFor) {
        this.connection = connection;
        this.mapper = mapper;
        this.retryFor = retryFor;
    }

    public Client withToken(String token) {
        return new Client(new Connection(connection.http(), connection.url(), token), mapper, retryFor);
    }

    /** The mapper of inputs, results and checkpoints. */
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
        return StoredJob.of(store("/v1/jobs", job, idempotencyKey));
    }

    /** Stores all the jobs or none. If some come {@link NewJob#after after} others, they make a workflow. */
    public Batch batch(List<NewJob> jobs) {
        return batch(jobs, UUID.randomUUID().toString());
    }

    public Batch batch(List<NewJob> jobs, String idempotencyKey) {
        return Batch.of(store("/v1/batches", Map.of("jobs", jobs), idempotencyKey));
    }

    /** The callback is a URL to tell of the batch's end, or the input of an {@code http} job. */
    public Batch batch(List<NewJob> jobs, String idempotencyKey, Object callback) {
        return Batch.of(store("/v1/batches", Map.of("jobs", jobs, "callback", callback), idempotencyKey));
    }

    public StoredJob get(String id) {
        return get(id, Duration.ZERO);
    }

    /** Waits until the job is final, or for this long, which may be up to five minutes. */
    public StoredJob get(String id, Duration wait) {
        return StoredJob.of(read("/v1/jobs/" + escape(id), wait));
    }

    public Batch getBatch(String id, Duration wait) {
        return Batch.of(read("/v1/batches/" + escape(id), wait));
    }

    public StoredJob cancel(String id) {
        return StoredJob.of(call(connection.request("POST", "/v1/jobs/" + escape(id) + "/cancel", NO_BODY), retryFor));
    }

    /** The results of the jobs that this one ran after. */
    public List<StepResult> results(String id) {
        var results = new ArrayList<StepResult>();
        String query = "";
        while (true) {
            JsonNode page = read("/v1/jobs/" + escape(id) + "/results" + query, Duration.ZERO);
            page.path("items").forEach(step -> results.add(StepResult.of(step)));
            if (!page.hasNonNull("next")) {
                return List.copyOf(results);
            }
            query = "?cursor=" + escape(page.path("next").asText());
        }
    }

    /** Lets jobs of this type be submitted before any worker has asked for one, and resets its defaults. */
    public void declare(String type) {
        declare(type, Map.of());
    }

    public void declare(String type, Duration timeout, Retry retry) {
        declare(type, Map.of("timeout", timeout.toString(), "retry", retry));
    }

    Connection connection() {
        return connection;
    }

    ObjectMapper mapper() {
        return mapper;
    }

    private void declare(String type, Map<String, Object> defaults) {
        call(connection.request("PUT", "/v1/types/" + escape(type), Connection.encode(mapper, defaults)), retryFor);
    }

    private JsonNode store(String path, Object body, String idempotencyKey) {
        HttpRequest.Builder request = connection.request("POST", path, Connection.encode(mapper, body));
        return call(request.header("Idempotency-Key", idempotencyKey), retryFor);
    }

    private JsonNode read(String path, Duration wait) {
        HttpRequest.Builder request = connection.request("GET", wait.isZero() ? path : path + "?wait=" + wait, NO_BODY);
        return call(request.timeout(wait.plus(Connection.TIMEOUT)), wait.plus(retryFor));
    }

    private JsonNode call(HttpRequest.Builder request, Duration patience) {
        long start = System.nanoTime();
        try {
            return connection.resend(
                    request,
                    failure -> failure.passing()
                            && Duration.ofNanos(System.nanoTime() - start).compareTo(patience) < 0);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException(0, "interrupted while waiting for Sluice", Duration.ZERO, e);
        }
    }

    private static String escape(String segment) {
        return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
    }
}
