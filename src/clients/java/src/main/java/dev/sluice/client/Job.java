package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** One attempt at a job, as its handler sees it. */
public final class Job<I> {

    private final Claim claim;
    private final Client client;
    private final I input;
    private final Queue<NewJob> spawned = new ConcurrentLinkedQueue<>();

    Job(Claim claim, Client client, Class<I> inputType) {
        this.claim = claim;
        this.client = client;
        try {
            input = client.mapper().convertValue(claim.item.path("input"), inputType);
        } catch (IllegalArgumentException e) {
            // Not permanent: during a deploy, a newer worker may understand it.
            throw new IllegalArgumentException("the input is no " + inputType.getName() + ": " + e.getMessage(), e);
        }
    }

    public String id() {
        return claim.item.path("id").asText();
    }

    public String type() {
        return claim.item.path("type").asText();
    }

    public String queue() {
        return claim.item.path("queue").asText();
    }

    public Optional<String> key() {
        return text("key");
    }

    public Map<String, String> labels() {
        return claim.item
                .path("labels")
                .propertyStream()
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, label -> label.getValue().asText()));
    }

    public Optional<String> batch() {
        return text("batch");
    }

    /** Its name in a workflow. */
    public Optional<String> name() {
        return text("name");
    }

    public I input() {
        return input;
    }

    /** 1 for the first. */
    public int attempt() {
        return claim.item.path("attempt").asInt();
    }

    /** What an earlier attempt saved last. */
    public <C> Optional<C> checkpoint(Class<C> type) {
        return Optional.of(claim.item)
                .filter(item -> item.hasNonNull("checkpoint"))
                .map(item -> client.mapper().convertValue(item.path("checkpoint"), type));
    }

    public Optional<String> traceparent() {
        return text("traceparent");
    }

    public Optional<String> tracestate() {
        return text("tracestate");
    }

    /**
     * Whether to give up: the job is cancelled, timed out or lost, or a stopping worker's grace is over. The handler's
     * thread is then interrupted too.
     */
    public boolean cancelled() {
        return claim.cancelled();
    }

    /** It is cheap enough for an inner loop. */
    public void progress(long done, long total) {
        if (done < 0 || total < 0) {
            throw new IllegalArgumentException("progress takes numbers from 0, not " + done + " and " + total);
        }
        claim.progress = new Claim.Progress(done, total);
    }

    /** Stores up to 64 KiB of JSON for the next attempt. A handler that has been told to give up may still call it. */
    public void save(Object checkpoint) throws InterruptedException {
        var body = Map.of("items", List.of(Map.of("claim", claim.token, "checkpoint", checkpoint)));
        HttpRequest.Builder request =
                client.connection().request("POST", "/v1/claims/heartbeat", Connection.encode(client.mapper(), body));
        boolean interrupted = Thread.interrupted();
        try {
            JsonNode answer = client.connection().resend(request, failure -> !failure.refused());
            Heartbeats.heed(claim, answer.path("items").path(0));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Adds a job that is stored if this attempt succeeds, in the same commit. */
    public void spawn(NewJob job) {
        spawned.add(job);
    }

    /** The results of the jobs that this one ran after, spawned ones included. */
    public List<StepResult> results() {
        return client.results(id());
    }

    List<NewJob> spawned() {
        return List.copyOf(spawned);
    }

    private Optional<String> text(String field) {
        return Optional.ofNullable(claim.item.path(field).textValue());
    }
}
