package dev.sluice.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;

/** Jobs in each state, made by the real transitions. */
public final class Samples {
    public static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    public static final String REPLICA = "this-replica";
    public static final RetryPolicy THREE_ATTEMPTS = new RetryPolicy(3, Duration.ofSeconds(5), Duration.ofHours(1));
    public static final Outcome SUCCESS = new Outcome.Succeeded(json("true"));
    public static final Outcome PASSING_FAILURE = new Outcome.Failed("try again", false, null, null);
    public static final Outcome PERMANENT_FAILURE = new Outcome.Failed("no use", true, null, null);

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
        return spec("http", Lane.WAITING, queue, key);
    }

    public static JobSpec spec(String type, Lane lane, String queue, String key) {
        return new JobSpec(type, lane, queue, key, Duration.ofSeconds(30), THREE_ATTEMPTS, null, null, 2);
    }

    public static NewJob newJob(JobSpec spec, Duration delay) {
        return new NewJob(spec, new Payload(json("{}"), null), delay, null);
    }

    /** Accepted at {@link #START}, so it is scheduled if its time is later and else queued. */
    public static Job waiting(long seq, JobSpec spec, Instant runAt) {
        return Job.accepted(
                id(seq), new NewJob(spec, new Payload(json("{}"), null), Duration.ZERO, runAt), null, START);
    }

    public static Job in(State state, long seq) {
        return in(state, seq, spec("default", null), null, START);
    }

    /** If the state is final, the job reached it at {@code end}. */
    public static Job in(State state, long seq, JobSpec spec, String batch, Instant end) {
        Duration delay = state == State.SCHEDULED ? Duration.ofHours(1) : Duration.ZERO;
        Job job = Job.accepted(id(seq), newJob(spec, delay), batch, START);
        return switch (state) {
            case SCHEDULED, QUEUED -> job;
            case RUNNING -> job.claimed(REPLICA, START);
            case SUCCEEDED -> ended(job.claimed(REPLICA, START), SUCCESS, end);
            case FAILED -> ended(job.claimed(REPLICA, START), PERMANENT_FAILURE, end);
            case CANCELLED -> job.cancelled(end);
        };
    }

    public static Job ended(Job running, Outcome outcome, Instant now) {
        return running.ended(outcome, now, new SplittableRandom(1));
    }
}
