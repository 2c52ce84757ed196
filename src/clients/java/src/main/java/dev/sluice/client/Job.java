package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** One attempt at a job, as its handler sees it. */
public final class Job<I> {

    /** All that a job needs of whatever runs it. */
    interface Host {
        boolean cancelled();

        void progress(long done, long total);

        void save(Object checkpoint) throws InterruptedException;

        List<StepResult> results();
    }

    private final JsonNode item;
    private final ObjectMapper mapper;
    private final Host host;
    private final I input;
    private final Queue<NewJob> spawned = new ConcurrentLinkedQueue<>();

    Job(JsonNode item, Class<I> inputType, ObjectMapper mapper, Host host) {
        this.item = item;
        this.mapper = mapper;
        this.host = host;
        try {
            input = Json.read(mapper, item.path("input"), inputType, "the input");
        } catch (IllegalArgumentException misfit) {
            throw JobException.permanent(String.valueOf(misfit.getMessage()), misfit);
        }
    }

    public String id() {
        return item.path("id").asText();
    }

    public String type() {
        return item.path("type").asText();
    }

    public String queue() {
        return item.path("queue").asText();
    }

    public Optional<String> key() {
        return text("key");
    }

    public Map<String, String> labels() {
        return item.path("labels").properties().stream()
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
        return item.path("attempt").asInt();
    }

    /** What an earlier attempt saved last. */
    public <C> Optional<C> checkpoint(Class<C> type) {
        return item.hasNonNull("checkpoint")
                ? Optional.of(Json.read(mapper, item.path("checkpoint"), type, "the checkpoint"))
                : Optional.empty();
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
        return host.cancelled();
    }

    /** It is cheap enough for an inner loop. */
    public void progress(long done, long total) {
        if (done < 0 || total < 0) {
            throw new IllegalArgumentException("progress takes numbers from 0, not " + done + " and " + total);
        }
        host.progress(done, total);
    }

    /** Stores up to 64 KiB of JSON for the next attempt. A handler that has been told to give up may still call it. */
    public void save(Object checkpoint) throws InterruptedException {
        host.save(checkpoint);
    }

    /** Adds a job that is stored if this attempt succeeds, in the same commit. */
    public void spawn(NewJob job) {
        spawned.add(job);
    }

    /** The results of the jobs that this one ran after, spawned ones included. */
    public List<StepResult> results() {
        return host.results();
    }

    List<NewJob> spawned() {
        return List.copyOf(spawned);
    }

    private Optional<String> text(String field) {
        return Optional.ofNullable(item.path(field).textValue());
    }
}
