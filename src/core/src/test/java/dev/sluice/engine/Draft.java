package dev.sluice.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.command.Submit;
import dev.sluice.job.Callback;
import dev.sluice.job.JobOptions;
import dev.sluice.job.JobSpec;
import dev.sluice.job.NewJob;
import dev.sluice.job.Payload;
import dev.sluice.job.Policy;
import dev.sluice.job.QueueCheck;
import dev.sluice.job.Upstream.When;
import dev.sluice.job.json.RawJson;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Builds a job to submit. Its mark is both its input and a label, so that it can be told from every other. */
public final class Draft {
    /** The one type that a {@link Replica} has a handler for. */
    public static final String BUILT_IN = "http";

    private final String mark;
    private String type = BUILT_IN;
    private String queue = "default";
    private String key;
    private int priority;
    private int attempts = 3;
    private String unique;
    private boolean replaces;
    private Duration delay = Duration.ZERO;
    private NewJob.Moment expires;
    private Callback callback;
    private String name;
    private NewJob.After after;
    private byte[] upload;

    private Draft(String mark) {
        this.mark = mark;
    }

    public static Draft job(String mark) {
        return new Draft(mark);
    }

    /** A message that a redrive has made has no labels, and goes by its type. */
    public static String markOf(JobSpec job) {
        return job.options().labels().getOrDefault("mark", job.type());
    }

    public static RawJson json(String text) {
        return new RawJson(('"' + text + '"').getBytes(UTF_8));
    }

    /** Any type but {@code http} is one that workers run. */
    public Draft type(String value) {
        type = value;
        return this;
    }

    public Draft queue(String value) {
        queue = value;
        return this;
    }

    public Draft key(String value) {
        key = value;
        return this;
    }

    public Draft priority(int value) {
        priority = value;
        return this;
    }

    public Draft attempts(int value) {
        attempts = value;
        return this;
    }

    public Draft unique(String value, boolean replacing) {
        unique = value;
        replaces = replacing;
        return this;
    }

    public Draft delay(Duration value) {
        delay = value;
        return this;
    }

    public Draft expires(Duration value) {
        expires = new NewJob.Moment(null, value);
        return this;
    }

    public Draft callback(String url) {
        callback = new Callback(url);
        return this;
    }

    /** Makes it a step of a workflow, named as its mark. */
    public Draft step(When when, List<String> before) {
        name = mark;
        after = before.isEmpty() ? null : new NewJob.After(before, when);
        return this;
    }

    public Draft upload(int bytes) {
        upload = new byte[bytes];
        return this;
    }

    public NewJob build() {
        var policy = new Policy(Duration.ofSeconds(20), attempts, Duration.ofMillis(300), Duration.ofSeconds(2));
        var options = new JobOptions(priority, unique, null, Map.of("mark", mark), name);
        var payload = new Payload(json(mark), upload);

        var spec = new JobSpec(
                type, queue, key, policy.timeout(), policy.retry(), callback, null, payload.bytes(), options);
        return new NewJob(
                spec, payload, policy, new NewJob.Moment(null, delay), expires, replaces, after, QueueCheck.NONE);
    }

    public Submit submit() {
        return new Submit(build(), null);
    }
}
