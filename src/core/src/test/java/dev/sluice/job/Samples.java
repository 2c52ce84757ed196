package dev.sluice.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.json.RawJson;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;

/** Jobs in each state, made by the real transitions. */
public final class Samples {
    public static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    public static final Owner REPLICA = new Owner("this-replica", null);
    public static final long SECRET = 7;
    public static final RetryPolicy THREE_ATTEMPTS = new RetryPolicy(3, Duration.ofSeconds(5), Duration.ofHours(1));
    public static final Outcome SUCCESS = new Outcome.Succeeded(json("true"));
    public static final Outcome PASSING_FAILURE = Outcome.Failed.retryable("try again");
    public static final Outcome PERMANENT_FAILURE = Outcome.Failed.forGood("no use");

    private Samples() {}

    public static Instant at(long millis) {
        return START.plusMillis(millis);
    }

    public static RawJson json(String text) {
        return new RawJson(text.getBytes(UTF_8));
    }

    public static String id(long seq) {
        return Ids.of(seq, new SplittableRandom(seq));
    }

    public static JobSpec spec(String queue, String key) {
        return spec("http", queue, key);
    }

    public static JobSpec spec(String type, String queue, String key) {
        return new JobSpec(type, queue, key, Duration.ofSeconds(30), THREE_ATTEMPTS, null, null, 2, JobOptions.NONE);
    }

    /** Accepted at {@link #START}, so it is scheduled if its time is later and else queued. */
    public static Job waiting(long seq, JobSpec spec, Instant runAt) {
        return Job.accepted(id(seq), spec, null, runAt, null, START);
    }

    public static Job in(State state, long seq) {
        return in(state, seq, spec("default", null), null, START);
    }

    /** If the state is final, the job reached it at {@code end}. */
    public static Job in(State state, long seq, JobSpec spec, String batch, Instant end) {
        Duration delay = state == State.SCHEDULED ? Duration.ofHours(1) : Duration.ZERO;
        Job job = Job.accepted(
                id(seq),
                spec,
                batch,
                START.plus(delay),
                state == State.BLOCKED ? Upstream.of(Upstream.When.SUCCEEDED, 1) : null,
                START);
        return switch (state) {
            case BLOCKED, SCHEDULED, QUEUED -> job;
            case RUNNING -> job.claimed(REPLICA, SECRET, START);
            case SUSPENDED -> suspended(job.claimed(REPLICA, SECRET, START));
            case SUCCEEDED -> ended(job.claimed(REPLICA, SECRET, START), SUCCESS, end);
            case FAILED -> ended(job.claimed(REPLICA, SECRET, START), PERMANENT_FAILURE, end);
            case CANCELLED -> job.cancelled(end);
        };
    }

    /** It waits for a signal, with no time-out. */
    public static Job suspended(Job running) {
        var wait = new Awaited("go", StepEntry.Kind.WAIT, null, List.of("go"), null, null, null);
        return ended(
                running.with(running.steps().awaiting(List.of(wait))), new Outcome.Suspended(List.of("go")), START);
    }

    public static Job ended(Job running, Outcome outcome, Instant now) {
        return running.ended(outcome, ClaimStatus.LOST, now, new SplittableRandom(1));
    }
}
