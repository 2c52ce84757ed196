package dev.sluice.client;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job to submit, to put in a batch, or to spawn. It is an immutable value: a method with an argument gives a copy with
 * that field set, and one without reads it. Two are equal if their fields are, the input by its own {@code equals}.
 */
public final class NewJob {

    /** What a submit does if an unfinished job has its unique name. */
    public enum OnDuplicate {
        KEEP,
        REPLACE
    }

    /** How the jobs that a step comes after must have ended. */
    public enum When {
        SUCCEEDED,
        FAILED,
        FINISHED
    }

    private final Map<String, @Nullable Object> fields;

    private NewJob(Map<String, @Nullable Object> fields) {
        this.fields = fields;
    }

    /** The input's class has a {@link JobType}. A {@code NewJob} stands for itself. */
    public static NewJob of(Object input) {
        if (input instanceof NewJob job) {
            return job;
        }
        JobType type = input.getClass().getAnnotation(JobType.class);
        if (type == null) {
            throw new IllegalArgumentException(
                    input.getClass().getName() + " lacks @JobType, which names its type of job");
        }
        NewJob job = of(type.value(), input);
        return type.queue().equals("default") ? job : job.queue(type.queue());
    }

    /** The input is anything that Jackson can write. */
    public static NewJob of(String type, @Nullable Object input) {
        return new NewJob(new LinkedHashMap<>()).with("type", type).with("input", input);
    }

    public NewJob queue(String queue) {
        return with("queue", queue);
    }

    /** Whose job it is, for limits, turns and order. */
    public NewJob key(String key) {
        return with("key", key);
    }

    public NewJob delay(Duration delay) {
        return with("delay", delay.toString());
    }

    public NewJob runAt(Instant time) {
        return with("runAt", time.toString());
    }

    public NewJob timeout(Duration timeout) {
        return with("timeout", timeout.toString());
    }

    public NewJob retry(Retry retry) {
        return with("retry", retry);
    }

    /** A URL to tell of the end, or the input of an {@code http} job. */
    public NewJob callback(Object callback) {
        return with("callback", callback);
    }

    /** From -10 to 10. Higher starts first. */
    public NewJob priority(int priority) {
        return with("priority", priority);
    }

    /** While an unfinished job of the queue has this name, a submit answers with that job. */
    public NewJob unique(String name) {
        return with("unique", name);
    }

    public NewJob onDuplicate(OnDuplicate choice) {
        return with("onDuplicate", choice.name().toLowerCase(Locale.ROOT));
    }

    /** No attempt starts later than this long after the submit. */
    public NewJob expires(Duration after) {
        return with("expires", after.toString());
    }

    public NewJob expiresAt(Instant time) {
        return with("expiresAt", time.toString());
    }

    public NewJob labels(Map<String, String> labels) {
        return with("labels", Collections.unmodifiableMap(new LinkedHashMap<>(labels)));
    }

    /** Its name in a batch, by which others come after it. */
    public NewJob name(String name) {
        return with("name", name);
    }

    public NewJob after(String... names) {
        return with("after", List.of(names));
    }

    public NewJob when(When when) {
        return with("when", when.name().toLowerCase(Locale.ROOT));
    }

    public String type() {
        return text("type").orElseThrow();
    }

    public @Nullable Object input() {
        return fields.get("input");
    }

    public Optional<String> queue() {
        return text("queue");
    }

    public Optional<String> key() {
        return text("key");
    }

    public Optional<String> unique() {
        return text("unique");
    }

    public Optional<String> name() {
        return text("name");
    }

    public Optional<Duration> delay() {
        return text("delay").map(Duration::parse);
    }

    public Optional<Duration> timeout() {
        return text("timeout").map(Duration::parse);
    }

    public Optional<Duration> expires() {
        return text("expires").map(Duration::parse);
    }

    public Optional<Instant> runAt() {
        return text("runAt").map(Instant::parse);
    }

    public Optional<Instant> expiresAt() {
        return text("expiresAt").map(Instant::parse);
    }

    public Optional<Retry> retry() {
        return field("retry");
    }

    public Optional<Object> callback() {
        return field("callback");
    }

    public Optional<Integer> priority() {
        return field("priority");
    }

    public Optional<OnDuplicate> onDuplicate() {
        return text("onDuplicate").map(choice -> OnDuplicate.valueOf(choice.toUpperCase(Locale.ROOT)));
    }

    public Optional<When> when() {
        return text("when").map(choice -> When.valueOf(choice.toUpperCase(Locale.ROOT)));
    }

    public Map<String, String> labels() {
        return this.<Map<String, String>>field("labels").orElse(Map.of());
    }

    public List<String> after() {
        return this.<List<String>>field("after").orElse(List.of());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NewJob that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return "NewJob" + fields;
    }

    @JsonValue
    Map<String, @Nullable Object> fields() {
        return Collections.unmodifiableMap(fields);
    }

    private Optional<String> text(String name) {
        return field(name);
    }

    @SuppressWarnings("unchecked") // One method sets each field, always with the same type.
    private <T> Optional<T> field(String name) {
        return Optional.ofNullable((T) fields.get(name));
    }

    private NewJob with(String field, @Nullable Object value) {
        Map<String, @Nullable Object> copy = new LinkedHashMap<>(fields);
        copy.put(field, value);
        return new NewJob(copy);
    }
}
