package dev.sluice.service.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Limits;
import dev.sluice.job.Masks;
import dev.sluice.job.NewJob;
import dev.sluice.job.Payload;
import dev.sluice.job.Policy;
import dev.sluice.job.QueueCheck;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.view.BatchView;
import dev.sluice.service.view.JobSummary;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A callback is an {@code http} job whose body is the job or batch that has ended. */
public final class CallbackJobs implements Environment.Callbacks {
    /** That of every {@code http} job, which a replica without the type's handler must know too. */
    public static final Policy POLICY = new Policy(Duration.ofSeconds(30), 12, null, null);

    private static final String TYPE = "http";

    record Checked(@Nullable Callback callback, QueueCheck queueCheck) {
        static final Checked NONE = new Checked(null, QueueCheck.NONE);
    }

    private final BuiltInTypes types;

    public CallbackJobs(BuiltInTypes types) {
        this.types = types;
    }

    @Override
    public NewJob of(Callback callback, Job ended) {
        return job(input(callback, JobSummary.of(ended)), ended.spec().queue(), ended);
    }

    @Override
    public NewJob of(Callback callback, Batch ended, String queue, @Nullable Job last) {
        return job(input(callback, BatchView.of(ended)), queue, last);
    }

    static @Nullable RawJson masked(@Nullable RawJson given) {
        return given == null ? null : read(given).masked();
    }

    /** Refuses a callback whose job could not be made, or could never run. */
    Checked check(@Nullable RawJson given) {
        if (given == null) {
            return Checked.NONE;
        }
        if (given.bytes().length > Limits.JOB_BYTES) {
            throw Refusal.tooLarge(
                    "a callback may have 1 MiB, as any job; this one has " + given.bytes().length + " bytes");
        }
        Callback callback = read(given);
        try {
            RawJson input = input(callback, Map.of());
            Masks.refuseMasked(input);
            BuiltInType.Traits traits = type().check(new Payload(input, null));
            Submissions.key(null, traits.key());
            return new Checked(callback, queue -> {
                try {
                    traits.queueCheck().against(queue);
                } catch (Refusal refusal) {
                    throw about(callback, refusal);
                }
            });
        } catch (Refusal refusal) {
            throw about(callback, refusal);
        }
    }

    /** A refusal of the callback's job, in the words of the request that it came in. */
    private static Refusal about(Callback callback, Refusal refusal) {
        String message =
                callback.isUrl() ? refusal.getMessage().replace("input.url", "callback") : refusal.getMessage();
        return new Refusal(refusal.reason(), message.replaceAll("\\binput\\b", "callback"));
    }

    private static Callback read(RawJson given) {
        Callback callback =
                new Callback(given.isObject() ? given.toString() : Json.read(given.bytes(), String.class, "callback"));
        if (given.isObject() == callback.isUrl()) {
            throw Refusal.invalid("callback must be a URL, or an object such as an http job's input");
        }
        return callback;
    }

    private static RawJson input(Callback callback, Object body) {
        ObjectNode input = callback.isUrl()
                ? Json.MAPPER.createObjectNode().put("url", callback.text())
                : Json.read(callback.text().getBytes(UTF_8), ObjectNode.class, "callback");
        if (input.has("body")) {
            throw Refusal.invalid("callback takes no body, since that is the job or batch that has ended");
        }
        return Json.write(input.putPOJO("body", body));
    }

    /** It is not checked again, since the settings that it was checked by may have changed. */
    private NewJob job(RawJson input, String queue, @Nullable Job cause) {
        Policy policy = type().policy();
        BuiltInType.Traits traits = type().traits(input);
        JobSpec spec = new JobSpec(
                TYPE,
                queue,
                Submissions.key(null, traits.key()),
                policy.timeoutOrUsual(),
                policy.retry(),
                null,
                cause == null ? null : cause.spec().traceparent(),
                input.bytes().length + traits.resultBytes(),
                cause == null
                        ? JobOptions.NONE
                        : JobOptions.NONE.withTracestate(cause.spec().options().tracestate()));
        return new NewJob(
                spec, new Payload(input, null), policy, NewJob.Moment.NOW, null, false, null, QueueCheck.NONE);
    }

    private BuiltInType type() {
        return types.find(TYPE)
                .orElseThrow(
                        () -> Refusal.invalid("a callback is a job of the type http, which only Sluice's server has"));
    }
}
