package dev.sluice.service.request;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Callback;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Limits;
import dev.sluice.job.Masks;
import dev.sluice.job.Names;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Payload;
import dev.sluice.job.Policy;
import dev.sluice.job.Refusal;
import dev.sluice.job.Trace;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.MergePatch;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.StoredQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns what a caller sent into jobs that can run, or refuses it. Whether a queue or a declared type exists is for the commit to say. */
public final class Submissions {
    public static final String DEFAULT_QUEUE = StoredQueue.DEFAULT.name();

    private static final int CHECKED_ALONE = 2000;

    private final BuiltInTypes types;
    private final CallbackJobs callbacks;

    public Submissions(BuiltInTypes types) {
        this.types = types;
        callbacks = new CallbackJobs(types);
    }

    public NewJob job(byte[] json, @Nullable Trace trace) {
        return job(json, null, trace);
    }

    public NewJob job(byte[] json, byte @Nullable [] upload, @Nullable Trace trace) {
        checkSize(json);
        JobRequest request = Json.read(json, JobRequest.class);
        if (request.name() != null || request.after() != null || request.when() != null) {
            throw Refusal.invalid(
                    "name, after and when are for the steps of a workflow; send those together, to /v1/batches");
        }
        return member(request, upload, trace);
    }

    public NewBatch batch(byte[] json, @Nullable Trace trace) {
        BatchRequest request = Json.read(json, BatchRequest.class);
        List<@Nullable RawJson> members = Refusal.required("jobs", request.jobs());
        if (members.isEmpty()) {
            throw Refusal.invalid("jobs must hold at least one job");
        }
        if (members.size() > Limits.BATCH_JOBS) {
            throw Refusal.tooLarge("a batch may have " + Limits.BATCH_JOBS + " jobs; this one has " + members.size());
        }
        CallbackJobs.Checked callback = callbacks.check(request.callback());
        List<NewJob> jobs = members("jobs", members, trace);
        Steps.check(jobs);
        // The callback goes in the queue of whichever job ends last.
        jobs.replaceAll(job -> job.alsoChecked(callback.queueCheck()));
        return new NewBatch(jobs, callback.callback());
    }

    /** The children of a job that has succeeded. */
    public List<NewJob> spawn(List<@Nullable RawJson> children) {
        if (children.size() > Limits.SPAWN_JOBS) {
            throw Refusal.tooLarge("spawn may have " + Limits.SPAWN_JOBS + " jobs; this one has " + children.size());
        }
        List<NewJob> jobs = members("spawn", children, null);
        if (jobs.stream().anyMatch(job -> job.after() != null)) {
            throw Refusal.invalid("a job in spawn takes no after; the steps that come after its parent wait for it");
        }
        return jobs;
    }

    /** A stored job with a merge patch applied to its input, and checked as a submit of that would be. */
    public NewJob edited(JobSpec spec, Payload stored, RawJson patch) {
        Payload payload = new Payload(MergePatch.apply(stored.input(), patch), stored.upload());
        checkSize(payload.input().bytes());
        Masks.refuseMasked(payload.input());
        Optional<BuiltInType> builtIn = types.find(spec.type());
        BuiltInType.Traits before =
                builtIn.map(type -> type.traits(stored.input())).orElse(BuiltInType.Traits.NONE);
        BuiltInType.Traits after = builtIn.map(type -> type.check(payload)).orElse(BuiltInType.Traits.NONE);
        String key = spec.key();
        // A key that followed from the old input, as a host does, follows from the new one.
        if (key != null
                && after.key() != null
                && key.replace(JobSpec.CALLBACKS, "").equals(before.key())) {
            key = key(null, after.key()) + (key.endsWith(JobSpec.CALLBACKS) ? JobSpec.CALLBACKS : "");
        }
        JobSpec resized = spec.resized(key, payload.bytes() + after.resultBytes() + Callback.length(spec.callback()));
        return new NewJob(resized, payload, spec.policy(), NewJob.Moment.NOW, null, false, null, after.queueCheck());
    }

    static @Nullable String key(@Nullable String given, @Nullable String proposed) {
        if (given != null) {
            return Names.key("key", given);
        }
        return proposed == null ? null : Names.key("the key that follows from input", proposed);
    }

    /** A long list is checked on all cores. Whichever mistake is found first, the refusal names the earliest. */
    private List<NewJob> members(String list, List<@Nullable RawJson> members, @Nullable Trace trace) {
        IntStream places = IntStream.range(0, members.size());
        List<Supplier<NewJob>> checked = (members.size() > CHECKED_ALONE ? places.parallel() : places)
                .mapToObj(place -> checked(list, place, members.get(place), trace))
                .toList();
        List<NewJob> jobs = new ArrayList<>(checked.size());
        checked.forEach(member -> jobs.add(member.get()));
        return jobs;
    }

    private Supplier<NewJob> checked(String list, int place, @Nullable RawJson member, @Nullable Trace trace) {
        try {
            if (member == null || !member.isObject()) {
                throw Refusal.invalid("a job must be a JSON object");
            }
            checkSize(member.bytes());
            NewJob job = member(Json.readPart(member, JobRequest.class, ""), null, trace);
            return () -> job;
        } catch (Refusal refusal) {
            return () -> {
                throw refusal.at(list + "[" + place + "]");
            };
        }
    }

    private NewJob member(JobRequest request, byte @Nullable [] upload, @Nullable Trace trace) {
        String name = Refusal.required("type", request.type());
        BuiltInType builtIn = types.find(name).orElse(null);
        Payload payload = new Payload(
                builtIn == null
                        ? requireNonNullElse(request.input(), RawJson.NULL)
                        : Refusal.required("input", request.input()),
                upload);
        Masks.refuseMasked(payload.input());
        BuiltInType.Traits traits = builtIn == null ? BuiltInType.Traits.NONE : builtIn.check(payload);
        Policy given = JobRequest.policy(request.timeout(), request.retry());
        Policy policy = builtIn == null ? given : given.over(builtIn.policy());
        CallbackJobs.Checked callback = callbacks.check(request.callback());
        JobSpec spec = new JobSpec(
                name,
                requireNonNullElse(request.queue(), DEFAULT_QUEUE),
                key(request.key(), traits.key()),
                policy.timeoutOrUsual(),
                policy.retry(),
                callback.callback(),
                trace == null ? null : trace.traceparent(),
                payload.bytes() + traits.resultBytes() + Callback.length(callback.callback()),
                trace == null ? request.options() : request.options().withTracestate(trace.tracestate()));
        return new NewJob(
                spec,
                payload,
                policy,
                request.due(),
                request.expiry(),
                request.replaces(),
                request.steps(),
                traits.queueCheck().and(callback.queueCheck()));
    }

    private static void checkSize(byte[] json) {
        if (json.length > Limits.JOB_BYTES) {
            throw Refusal.tooLarge("a job may have 1 MiB; this one has " + json.length + " bytes");
        }
    }
}
