package dev.sluice.queue.request;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.JobHandler;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Json;
import dev.sluice.job.Limits;
import dev.sluice.job.Masks;
import dev.sluice.job.Names;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Payload;
import dev.sluice.job.RawJson;
import dev.sluice.job.Refusal;
import dev.sluice.job.RetryPolicy;
import dev.sluice.job.Times;
import dev.sluice.queue.request.JobRequest.RetryRequest;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns what a caller sent into jobs that can run, with every default filled in, or refuses it. */
@Singleton
public class Submissions {
    public static final String DEFAULT_QUEUE = "default";

    private static final String CALLBACK_TYPE = "http";
    private static final Duration BACKOFF = Duration.ofSeconds(5);
    private static final Duration MAX_BACKOFF = Duration.ofHours(1);
    private static final RetryRequest NO_RETRY_FIELDS = new RetryRequest(null, null, null);

    private final JobTypes types;

    public Submissions(JobTypes types) {
        this.types = types;
    }

    public NewJob job(byte[] json, @Nullable String traceparent) {
        if (json.length > Limits.JOB_BYTES) {
            throw Refusal.tooLarge("a job may have 1 MiB; this one has " + json.length + " bytes");
        }
        return job(Json.read(json, JobRequest.class), null, traceparent);
    }

    public NewJob job(JobRequest request, byte @Nullable [] upload, @Nullable String traceparent) {
        JobType<?> type = types.named(Refusal.required("type", request.type()));
        Payload payload = new Payload(Refusal.required("input", request.input()), upload);
        Masks.refuseMasked(payload.input());
        String proposedKey = type.check(payload);
        if (request.callback() != null) {
            checkCallback(request.callback());
        }
        return complete(request, type.handler(), payload, proposedKey, traceparent);
    }

    public NewBatch batch(byte[] json, @Nullable String traceparent) {
        BatchRequest request = Json.read(json, BatchRequest.class);
        List<@Nullable RawJson> members = Refusal.required("jobs", request.jobs());
        if (members.isEmpty()) {
            throw Refusal.invalid("jobs must hold at least one job");
        }
        if (members.size() > Limits.BATCH_JOBS) {
            throw Refusal.tooLarge("a batch may have " + Limits.BATCH_JOBS + " jobs; this one has " + members.size());
        }
        if (request.callback() != null) {
            checkCallback(request.callback());
        }
        List<NewJob> jobs = new ArrayList<>(members.size());
        for (RawJson member : members) {
            try {
                if (member == null || !member.isObject()) {
                    throw Refusal.invalid("a job must be a JSON object");
                }
                jobs.add(job(member.bytes(), traceparent));
            } catch (Refusal refusal) {
                throw refusal.at("jobs[" + jobs.size() + "]");
            }
        }
        return new NewBatch(jobs, request.callback());
    }

    /** The job that posts a summary to a callback URL. It is not checked again: a finish must not be refused. */
    public NewJob callback(String url, Object summary, JobSpec finished) {
        JobType<?> http = types.named(CALLBACK_TYPE);
        RawJson input = Json.write(new TreeMap<>(Map.of("url", url, "body", summary)));
        JobRequest request = JobRequest.of(CALLBACK_TYPE, input, finished.queue());
        return complete(request, http.handler(), new Payload(input, null), http.key(input), finished.traceparent());
    }

    private void checkCallback(String url) {
        Masks.refuseMaskedUrl("callback", url);
        try {
            types.named(CALLBACK_TYPE).check(new Payload(Json.write(Map.of("url", url)), null));
        } catch (Refusal refusal) {
            throw new Refusal(refusal.reason(), refusal.getMessage().replace("input.url", "callback"));
        }
    }

    private static NewJob complete(
            JobRequest request,
            JobHandler<?, ?> handler,
            Payload payload,
            @Nullable String proposedKey,
            @Nullable String traceparent) {
        if (request.delay() != null && request.runAt() != null) {
            throw Refusal.invalid("give delay or runAt, not both");
        }
        JobSpec spec = new JobSpec(
                handler.type(),
                handler.lane(),
                requireNonNullElse(request.queue(), DEFAULT_QUEUE),
                key(request.key(), proposedKey),
                duration("timeout", request.timeout(), Duration.ofMillis(1), handler.timeout()),
                retry(requireNonNullElse(request.retry(), NO_RETRY_FIELDS), handler),
                request.callback(),
                traceparent,
                payload.bytes());
        return new NewJob(
                spec,
                payload,
                duration("delay", request.delay(), Duration.ZERO, Duration.ZERO),
                request.runAt() == null ? null : Times.instant("runAt", request.runAt()));
    }

    private static @Nullable String key(@Nullable String given, @Nullable String proposed) {
        if (given != null) {
            return Names.key("key", given);
        }
        return proposed == null ? null : Names.key("the key that follows from input", proposed);
    }

    private static RetryPolicy retry(RetryRequest retry, JobHandler<?, ?> handler) {
        int attempts = requireNonNullElse(retry.attempts(), handler.attempts());
        Duration backoff = duration("retry.backoff", retry.backoff(), Duration.ZERO, BACKOFF);
        Duration usualCap = backoff.compareTo(MAX_BACKOFF) > 0 ? backoff : MAX_BACKOFF;
        return new RetryPolicy(
                Refusal.within("retry.attempts", attempts, 1, Limits.ATTEMPTS),
                backoff,
                duration("retry.maxBackoff", retry.maxBackoff(), Duration.ZERO, usualCap));
    }

    private static Duration duration(String field, @Nullable String text, Duration least, Duration absent) {
        return text == null ? absent : Times.duration(field, text, least, Times.LONGEST);
    }
}
