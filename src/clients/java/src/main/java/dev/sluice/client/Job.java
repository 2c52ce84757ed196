package dev.sluice.client;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a job, as its handler sees it.
 *
 * <p>{@code step}, {@code sleep}, {@code wait}, {@code start} and {@code join} make the handler a durable function: it
 * runs from the top each time that the job resumes, and a call that has ended gives its stored value. Any thread may
 * make them, side by side under distinct names. To suspend the job they throw {@link RunEnded}.
 */
public final class Job<I> {

    /** The function of a step that has no value. */
    @FunctionalInterface
    public interface Action {
        void run() throws Exception;
    }

    private final Claim claim;
    private final JsonNode item;
    private final ObjectMapper mapper;
    private final Host host;
    private final Replay replay;
    private final I input;
    private final Queue<NewJob> spawned = new ConcurrentLinkedQueue<>();

    Job(Claim claim, Class<I> inputType, ObjectMapper mapper, Host host) {
        this.claim = claim;
        this.item = claim.item;
        this.mapper = mapper;
        this.host = host;
        this.replay = new Replay(claim, mapper, host);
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
        return claim.cancelled();
    }

    /** It is cheap enough for an inner loop. */
    public void progress(long done, long total) {
        if (done < 0 || total < 0) {
            throw new IllegalArgumentException("progress takes numbers from 0, not " + done + " and " + total);
        }
        claim.progress = new Claim.Progress(done, total);
    }

    /** Keeps a line with the job: the last 1,000, up to 256 KiB. It neither waits for Sluice nor throws. */
    public void log(@Nullable Object text) {
        try {
            claim.log.add(String.valueOf(text));
        } catch (RuntimeException unreadable) {
            claim.log.add("a value that threw " + unreadable.getClass().getName() + " when it was read");
        }
    }

    /** Stores up to 64 KiB of JSON for the next attempt. A handler that has been told to give up may still call it. */
    public void save(Object checkpoint) throws InterruptedException {
        host.save(checkpoint);
    }

    /** Adds a job that is stored if this attempt succeeds, in the same commit. */
    public void spawn(NewJob job) {
        replay.branches.checkOutsideSteps("job.spawn");
        spawned.add(job);
    }

    /** The results of the jobs that this one ran after, spawned ones included. */
    public List<StepResult> results() {
        return host.results();
    }

    /**
     * Runs the work unless its value is stored, and gives that value as it is read back from JSON. If the work throws,
     * the job is suspended until the step's next try.
     *
     * @throws StepFailed when its attempts have run out, which by default are as many as the job's
     */
    public <T> T step(String name, Class<T> type, Callable<? extends T> work) {
        return step(name, type, work, Retry.defaults());
    }

    public <T> T step(String name, Class<T> type, Callable<? extends T> work, Retry retry) {
        return replay.step(name, type, work, retry);
    }

    /** For a generic value: {@code new TypeReference<List<Order>>() {}}. */
    public <T> T step(String name, TypeReference<T> type, Callable<? extends T> work) {
        return step(name, type, work, Retry.defaults());
    }

    public <T> T step(String name, TypeReference<T> type, Callable<? extends T> work, Retry retry) {
        return replay.step(name, type.getType(), work, retry);
    }

    public void step(String name, Action work) {
        step(name, work, Retry.defaults());
    }

    public void step(String name, Action work, Retry retry) {
        Callable<@Nullable Object> noValue = () -> {
            work.run();
            return null;
        };
        replay.step(name, Object.class, noValue, retry);
    }

    /** A key that is the same at each try of the step whose function calls this, for the service that it calls. */
    public String idempotencyKey() {
        return replay.idempotencyKey();
    }

    /** Suspends the job until this long after it first came here. */
    public void sleep(String name, Duration time) {
        replay.sleep(name, time);
    }

    /** Takes the oldest signal of this name, and suspends the job until there is one. */
    public <T> Signal<T> wait(String name, Class<T> type) {
        return wait(List.of(name), type);
    }

    /** Gives null if no signal has come this long after the job first came here. */
    public <T> @Nullable Signal<T> wait(String name, Class<T> type, Duration timeout) {
        return wait(List.of(name), type, timeout);
    }

    /** Takes the oldest signal that has any of these names. */
    public <T> Signal<T> wait(List<String> names, Class<T> type) {
        return Objects.requireNonNull(
                replay.await(names, type, null), "this wait had a time-out in an earlier run, and that has passed");
    }

    public <T> @Nullable Signal<T> wait(List<String> names, Class<T> type, Duration timeout) {
        return replay.await(names, type, timeout);
    }

    /**
     * Stores a child, once, and gives its id.
     *
     * @throws StepFailed if Sluice refuses the child
     */
    public String start(String name, NewJob job) {
        return replay.start(name, job);
    }

    /**
     * Suspends the job until all these children have ended, and gives their results in this order.
     *
     * @throws StepFailed if one did not succeed
     */
    public <T> List<T> join(List<String> ids, Class<T> type) {
        return replay.join(ids, type);
    }

    Branches branches() {
        return replay.branches;
    }

    List<NewJob> spawned() {
        return List.copyOf(spawned);
    }

    private Optional<String> text(String field) {
        return Optional.ofNullable(item.path(field).textValue());
    }
}
