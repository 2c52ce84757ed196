package dev.sluice.queue;

import static dev.sluice.job.Samples.PASSING_FAILURE;
import static dev.sluice.job.Samples.PERMANENT_FAILURE;
import static dev.sluice.job.Samples.SUCCESS;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.json;
import static net.jqwik.api.Arbitraries.frequency;
import static net.jqwik.api.Combinators.combine;

import dev.sluice.job.JobSpec;
import dev.sluice.job.Lane;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.Payload;
import dev.sluice.job.Progress;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueLimits.WhenFull;
import dev.sluice.job.RetryPolicy;
import dev.sluice.queue.Commit.Step;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.SeededRules;
import dev.sluice.queue.request.Idempotency;
import dev.sluice.store.StoredQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Tuple;

/** Generates what callers and workers do. The ranges are narrow, so that keys collide and limits are reached. */
final class Histories {
    static final List<String> QUEUES = List.of("default", "other");
    static final List<String> KEYS = List.of("a", "a'\"\\", "\uFF21", "😀", SeededRules.CALLBACK_KEY);
    static final List<String> IDEMPOTENCY_KEYS = List.of("one", "two", "thrée");

    private Histories() {}

    static Arbitrary<List<Commit>> any() {
        Arbitrary<Boolean> rolledBack = frequency(Tuple.of(15, false), Tuple.of(1, true));
        Arbitrary<Commit> commit = combine(
                        Arbitraries.of(0L, 0L, 1L, 20L, 100L, 700L),
                        step().list().ofMinSize(1).ofMaxSize(5),
                        rolledBack)
                .as(Commit::new);
        // Every history is long, but a failing one may shrink.
        return commit.list()
                .ofMinSize(1)
                .ofMaxSize(90)
                .withSizeDistribution((genSize, least, most, center) -> random -> most);
    }

    private static Arbitrary<Step> step() {
        return Arbitraries.frequencyOf(
                Tuple.of(10, combine(job(), idempotency("job")).as(Histories::submit)),
                Tuple.of(3, combine(batch(), idempotency("batch")).as(Histories::submit)),
                Tuple.of(9, Arbitraries.of(1, 2, 3, 20).map(slots -> on("claim", slots, Replay::claim))),
                Tuple.of(14, report()),
                Tuple.of(2, pick().map(job -> on("cancel job", job, Replay::cancel))),
                Tuple.of(3, pick().map(job -> on("retry job", job, Replay::retry))),
                Tuple.of(1, pick().map(batch -> on("cancel batch", batch, Replay::cancelBatch))),
                Tuple.of(1, pick().map(batch -> on("retry batch", batch, Replay::retryBatch))),
                Tuple.of(1, Arbitraries.just(new Step("crash", Replay::recover))),
                Tuple.of(1, Arbitraries.of(1, 3, 100).map(limit -> on("forget", limit, Replay::forget))),
                Tuple.of(2, queue().map(queue -> on("set", queue, Replay::configure))));
    }

    private static Step submit(NewJob job, Idempotency idempotency) {
        return new Step(
                "submit " + job + " " + idempotency,
                (replay, ledger) -> replay.admit(ledger, new Submit.OfJob(job, idempotency)));
    }

    private static Step submit(NewBatch batch, Idempotency idempotency) {
        return new Step(
                "submit " + batch + " " + idempotency,
                (replay, ledger) -> replay.admit(ledger, new Submit.OfBatch(batch, idempotency)));
    }

    private static Arbitrary<Step> report() {
        Arbitrary<Outcome> outcomes = Arbitraries.of(
                SUCCESS,
                new Outcome.Succeeded(json("\"\\u0000\"")),
                PASSING_FAILURE,
                PERMANENT_FAILURE,
                new Outcome.Failed("busy\0", false, Duration.ofMillis(50), json("503")),
                new Outcome.HandedBack("shutdown"));
        Arbitrary<Progress> progress =
                Arbitraries.of(new Progress(0, 2), new Progress(1, 2)).injectNull(0.6);
        return combine(pick(), frequency(Tuple.of(4, true), Tuple.of(1, false)), progress, outcomes.injectNull(0.1))
                .as(Replay.Report::new)
                .map(report -> on("report", report, Replay::report));
    }

    private static Arbitrary<NewJob> job() {
        Arbitrary<RetryPolicy> retry = Arbitraries.of(1, 3)
                .map(attempts -> new RetryPolicy(attempts, Duration.ofMillis(100), Duration.ofMillis(300)));
        Arbitrary<JobSpec> spec = combine(
                        Arbitraries.of("fetch", "report"),
                        Arbitraries.of(Lane.WAITING, Lane.WAITING, Lane.COMPUTE),
                        frequency(Tuple.of(3, QUEUES.get(0)), Tuple.of(1, QUEUES.get(1))),
                        Arbitraries.of(KEYS).injectNull(0.2),
                        retry,
                        callback())
                .as((type, lane, queue, key, policy, callback) ->
                        new JobSpec(type, lane, queue, key, Duration.ofSeconds(1), policy, callback, null, 2));
        Arbitrary<Duration> delay = Arbitraries.of(0, 0, 0, 20, 1000).map(Duration::ofMillis);
        Arbitrary<Instant> runAt = Arbitraries.of(at(-5), at(3000)).injectNull(0.85);
        return combine(spec, delay, runAt)
                .as((fixed, wait, time) -> new NewJob(fixed, new Payload(json("{}"), null), wait, time));
    }

    private static Arbitrary<NewBatch> batch() {
        return combine(job().list().ofMinSize(1).ofMaxSize(4), callback()).as(NewBatch::new);
    }

    private static Arbitrary<StoredQueue> queue() {
        Arbitrary<QueueLimits> limits = combine(
                        Arbitraries.of(3, 12, 40),
                        Arbitraries.of(1, 4, 50),
                        Arbitraries.of(1, 2, 50),
                        Arbitraries.of(1, 3).injectNull(0.6),
                        Arbitraries.of(2.5, 100.0).injectNull(0.6))
                .as((capacity, concurrency, keyConcurrency, keyCapacity, rate) -> new QueueLimits(
                        capacity, WhenFull.REJECT, Duration.ZERO, concurrency, keyConcurrency, keyCapacity, rate));
        return combine(Arbitraries.of(QUEUES), limits, frequency(Tuple.of(5, false), Tuple.of(1, true)))
                .as((name, set, paused) -> new StoredQueue(QUEUES.indexOf(name), name, set, paused, 0));
    }

    private static Arbitrary<String> callback() {
        return Arbitraries.of("http://callbacks/done").injectNull(0.6);
    }

    private static Arbitrary<Idempotency> idempotency(String path) {
        return combine(Arbitraries.of(IDEMPOTENCY_KEYS), Arbitraries.of(path, path + " with another body"))
                .as(Idempotency::new)
                .injectNull(0.75);
    }

    /** Which of the things that exist by then, counted back from the newest. */
    private static Arbitrary<Integer> pick() {
        return Arbitraries.of(IntStream.range(0, 30).boxed().toList());
    }

    private interface Operation<T> {
        Object apply(Replay replay, Ledger ledger, T argument);
    }

    private static <T> Step on(String name, T argument, Operation<T> operation) {
        return new Step(name + " " + argument, (replay, ledger) -> operation.apply(replay, ledger, argument));
    }
}
