package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Calls to one service. A body is bytes, a string sent as it is, or a value to serialise as JSON. */
public class Client {

    private static final Set<String> FINAL_STATES = Set.of("succeeded", "failed", "cancelled");
    private static final Set<String> COUNTED_ONLY_IF_ANY = Set.of("blocked", "suspended");
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final int port;
    private final Map<String, String> headers;

    Client(int port, Map<String, String> headers) {
        this.port = port;
        this.headers = headers;
    }

    public int port() {
        return port;
    }

    public String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    /** A client that also sends this header. */
    public Client withHeader(String name, String value) {
        var more = new LinkedHashMap<>(headers);
        more.put(name, value);
        return new Client(port, more);
    }

    /** A client that does not send the service's token. */
    public Client anonymous() {
        return new Client(port, Map.of());
    }

    public Reply get(String path) {
        return send("GET", path, null);
    }

    public Reply post(String path) {
        return send("POST", path, null);
    }

    public Reply post(String path, Object body) {
        return send("POST", path, body);
    }

    public Reply put(String path, Object body) {
        return send("PUT", path, body);
    }

    public Reply delete(String path) {
        return send("DELETE", path, null);
    }

    public Reply send(String method, String path, Object body) {
        return unchecked(() -> reply(HTTP.send(request(method, path, body), BodyHandlers.ofString())));
    }

    public CompletableFuture<Reply> sendAsync(String method, String path, Object body) {
        return HTTP.sendAsync(request(method, path, body), BodyHandlers.ofString())
                .thenApply(Client::reply);
    }

    /** Submits a job that must be accepted, and gives its id. */
    public String submit(Object job) {
        return post("/v1/jobs", job).expect(202).id();
    }

    /** Submits a job, and gives it once it is final. */
    public JsonNode run(Object job) {
        return awaitFinal(submit(job));
    }

    public JsonNode job(String id) {
        return get("/v1/jobs/" + id).expect(200).json();
    }

    public String state(String id) {
        return job(id).required("state").asText();
    }

    public JsonNode awaitFinal(String id) {
        JsonNode job = get("/v1/jobs/" + id + "?wait=" + PATIENCE.toSeconds() + "s")
                .expect(200)
                .json();
        assertThat(job.path("state").asText()).as("state of %s", job).isIn(FINAL_STATES);
        return job;
    }

    /** Gives the job once it is in this state. Fails at once if it ends in another. */
    public JsonNode awaitState(String id, String state) {
        JsonNode job = FINAL_STATES.contains(state)
                ? awaitFinal(id)
                : eventually().until(() -> job(id), seen -> {
                    String now = seen.path("state").asText();
                    return now.equals(state) || FINAL_STATES.contains(now);
                });
        assertThat(job.path("state").asText()).as("state of %s", job).isEqualTo(state);
        return job;
    }

    /** Sends a signal that must be accepted. */
    public void signal(String job, String name, Object value) {
        post("/v1/signals", Map.of("job", job, "name", name, "value", value)).expect(202);
    }

    /** A durable function's entries, oldest first. */
    public List<JsonNode> steps(String id) {
        return list("/v1/jobs/" + id + "/steps?limit=1000");
    }

    /** Each entry as its kind, name and state, such as {@code sleep trial waiting}. */
    public List<String> timeline(String id) {
        return steps(id).stream()
                .map(entry -> Stream.of("kind", "name", "state")
                        .map(field -> entry.required(field).asText())
                        .collect(joining(" ")))
                .toList();
    }

    /** Returns once the service has had this long to do something that it must not, by running a job that late. */
    public void letPass(Duration time) {
        ObjectNode marker = Json.job("http", Map.of("url", url("/q/health/live"), "method", "GET"));
        awaitState(submit(marker.put("delay", time.toMillis() + "ms")), "succeeded");
    }

    /** Makes a queue that no other test uses, and gives its name. */
    public String newQueue(Map<String, ?> settings) {
        String name = "q" + UUID.randomUUID().toString().substring(0, 8);
        Reply reply = put("/v1/queues/" + name, settings);
        assertThat(reply.status()).as(reply.body()).isIn(200, 201);
        return name;
    }

    /** How many of the queue's jobs are in any of these states, by one read. */
    public int count(String queue, String... states) {
        JsonNode counts = get("/v1/queues/" + queue).expect(200).json().required("counts");
        int sum = 0;
        for (String state : states) {
            sum += (COUNTED_ONLY_IF_ANY.contains(state) ? counts.path(state) : counts.required(state)).asInt();
        }
        return sum;
    }

    public void awaitCount(String queue, String state, int expected) {
        eventually()
                .untilAsserted(() -> assertThat(count(queue, state))
                        .as("%s jobs of queue %s", state, queue)
                        .isEqualTo(expected));
    }

    /** Every item of a list, by following its cursors. */
    public List<JsonNode> list(String path) {
        var items = new ArrayList<JsonNode>();
        JsonNode page = get(path).expect(200).json();
        page.required("items").forEach(items::add);
        while (!page.required("next").isNull()) {
            String cursor = (path.contains("?") ? "&" : "?") + "cursor="
                    + page.get("next").asText();
            page = get(path + cursor).expect(200).json();
            page.required("items").forEach(items::add);
        }
        return items;
    }

    private HttpRequest request(String method, String path, Object body) {
        var request = HttpRequest.newBuilder(URI.create(url(path))).timeout(PATIENCE.plusSeconds(30));
        if (body == null) {
            request.method(method, BodyPublishers.noBody());
        } else {
            request.header("Content-Type", "application/json");
            request.method(
                    method,
                    body instanceof byte[] bytes
                            ? BodyPublishers.ofByteArray(bytes)
                            : BodyPublishers.ofString(Json.text(body)));
        }
        headers.forEach(request::setHeader);
        return request.build();
    }

    private static Reply reply(HttpResponse<String> response) {
        return new Reply(response.statusCode(), response.headers(), response.body());
    }
}
