package dev.sluice.store;

import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.id;
import static dev.sluice.job.Samples.in;
import static dev.sluice.job.Samples.json;
import static dev.sluice.job.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.Counts;
import dev.sluice.job.Distribution;
import dev.sluice.job.Figures;
import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.JobSpec;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.Lease;
import dev.sluice.job.Outcome;
import dev.sluice.job.Owner;
import dev.sluice.job.Parents;
import dev.sluice.job.Payload;
import dev.sluice.job.Policy;
import dev.sluice.job.Progress;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueOptions.Breaker;
import dev.sluice.job.QueueOptions.Order;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Samples;
import dev.sluice.job.Signal;
import dev.sluice.job.State;
import dev.sluice.job.StepCall;
import dev.sluice.job.StepEntry;
import dev.sluice.job.StepLog;
import dev.sluice.job.Upstream;
import dev.sluice.job.Upstream.When;
import dev.sluice.job.json.Json;
import dev.sluice.store.StoredKey.Control;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TablesTest extends StoreContract {
    @Test
    void jobComesBackWithEveryFieldInEveryState() {
        var options = new JobOptions(
                -3,
                AWKWARD,
                at(9),
                true,
                Map.of("a", AWKWARD),
                "k=v",
                "step",
                List.of(7L, 8L),
                "nightly",
                id(3),
                new Parents(id(4), List.of(4L, 5L)),
                at(8),
                null);
        var spec = new JobSpec(
                "t",
                "q",
                AWKWARD,
                Duration.ofSeconds(2),
                Samples.THREE_ATTEMPTS,
                new Callback(AWKWARD),
                "trace",
                12,
                options);
        Job blocked = Job.accepted(id(1), spec, id(2), at(1), Upstream.of(When.FINISHED, 1), START);
        Job queued = blocked.following(Upstream.of(When.FINISHED, 0), "", at(1));
        Job running = queued.claimed(
                        new Owner(AWKWARD, Lease.starting(START, Duration.ofSeconds(1), Duration.ofSeconds(2))),
                        -5,
                        at(2))
                .progressed(new Progress(0, 9));
        Job scheduled = Samples.ended(running, Outcome.Failed.retryable(AWKWARD), at(3));

        assertKept(
                Tables::jobs,
                1L,
                blocked,
                queued,
                running,
                scheduled,
                scheduled.updatedTo(spec("q", null), at(4), at(4)),
                Samples.suspended(running.stepped(StepLog.NONE.signalCame().failedAt(AWKWARD))),
                Samples.ended(running, new Outcome.Postponed(Duration.ofSeconds(1)), at(5)),
                running.cancelled(at(5)),
                Samples.ended(running, Samples.SUCCESS, at(6)),
                Samples.ended(running, Samples.PERMANENT_FAILURE, at(7)));
    }

    @Test
    void entriesAndSignalsComeBackWithEveryField() {
        var step = new StepEntry.Id(1, AWKWARD);
        StepEntry waiting =
                StepEntry.opened(step, 7, new StepCall.Wait(List.of("a", "é,'"), Duration.ofDays(3)), START);
        var signal = new Signal(new Signal.Id(1, 8), AWKWARD, Json.write(AWKWARD), at(1));

        assertKept(
                Tables::steps,
                step,
                waiting,
                waiting.succeeded(signal.taken(), at(2)),
                waiting.awaiting(List.of()).failed(AWKWARD, at(3)));
        assertKept(Tables::signals, signal.id(), signal);
    }

    @Test
    void everyOtherRowComesBackAsItWasLastWritten() {
        var limits = new QueueLimits(1, QueueLimits.WhenFull.WAIT, Duration.ofSeconds(2), 3, 4, 5, 0.25);
        var options = new QueueOptions(
                Order.STRICT,
                1e-6,
                new Breaker(2, Duration.ofMillis(1500)),
                new QueueOptions.Retention(Duration.ZERO, null),
                new QueueOptions.Outbound(List.of(), null),
                null);
        var key = new StoredKey.Id("q", AWKWARD);
        var control = new Control(new KeyLimits(1, 0.5, 2), true, id(1), 3, at(1), Long.MAX_VALUE, null);
        Batch batch = Batch.empty(id(1), new Callback(AWKWARD), "q", START);
        var schedule =
                new StoredSchedule(1, "s", "0 9 * * 1", "Europe/Berlin", true, START, null, StoredSchedule.Tally.NONE);

        assertKept(
                Tables::queues,
                "q",
                new StoredQueue(1, "q", limits, options, true, Long.MAX_VALUE)
                        .withFloors(new TurnFloors(Map.of("a", Map.of(-1, 9L)))),
                new StoredQueue(1, "q", null, QueueOptions.NONE, false, 0));
        var figures = new Figures(
                1,
                200,
                3,
                1L << 40,
                Distribution.of(LongStream.of(0, 17, 17, 86_400_000)),
                Distribution.of(LongStream.of(5)));
        assertKept(
                Tables::storedCounts,
                "mail",
                Map.of(
                        "a",
                        new StoredCounts(Counts.NONE.plus(State.QUEUED, 2), at(60), figures),
                        "b",
                        StoredCounts.NONE.with(Counts.NONE.plus(State.FAILED, 1))),
                Map.of("a", new StoredCounts(new Counts(1, 2, 3, 4, 5, 6, 7, 8), at(120), figures.plus(figures))));
        assertKept(
                Tables::stats,
                new StatsTable.Id(StatsTable.Span.HOUR, at(0), "mail", "a"),
                figures,
                figures.plus(figures));
        assertKept(
                Tables::keys,
                key,
                new StoredKey(
                        key,
                        new Counts(1, 2, 3, 0, 0, 0, 4, 5),
                        List.of(new StoredKey.Line("@a", -1, 2, 9, true, new Backlog.Position(7, 8))),
                        control,
                        at(1),
                        5),
                StoredKey.idle(key));
        assertKept(Tables::batches, 1L, batch, batch.joinedBy(in(State.QUEUED, 2, spec("other", null), id(1), START)));
        assertKept(
                Tables::idempotency,
                AWKWARD,
                new IdempotencyRecord(AWKWARD, "a", id(1), List.of(), at(1)),
                new IdempotencyRecord(AWKWARD, "b", id(2), List.of(id(3), id(4)), null));
        assertKept(
                Tables::schedules,
                "s",
                schedule,
                schedule.withNextRun(null)
                        .withLast(new StoredSchedule.Firing(at(1), id(2), null, AWKWARD))
                        .skipped(at(2))
                        .succeeded(at(3)));
        assertKept(
                Tables::types,
                "t",
                new StoredType(1, new Policy(Duration.ofSeconds(1), 2, Duration.ZERO, Duration.ofDays(1))),
                new StoredType(1, Policy.NONE));
        assertKept(
                Tables::workers,
                AWKWARD,
                new StoredWorker(1, List.of("a", "b"), QueueScope.of(List.of("q")), START),
                new StoredWorker(1, List.of(), QueueScope.ALL, at(1)));
        assertKept(Tables::results, 1L, json("1.50"), json("\"é\\u0000\""));
        assertKept(Tables::checkpoints, 1L, json("1"), json("2"));
        assertKept(Tables::stacks, 1L, json("1"), json("2"));
    }

    @Test
    void uploadComesBackAsItWentAndAnEmptyOneIsNotTakenForNone() {
        for (byte[] upload : Arrays.asList(new byte[] {0, -1, '\\'}, new byte[0], null)) {
            write(transaction -> put(transaction.payloads(), 1L, new Payload(json("{}"), upload)));

            assertThat(read(tables -> tables.payloads().get(1L)).orElseThrow().upload())
                    .isEqualTo(upload);
            assertOne(tables -> tables.input(1)).contains(json("{}"));
        }
    }

    @Test
    void idFromAnotherStoreDoesNotNameTheJobWithItsNumber() {
        save(in(State.QUEUED, 1));

        assertOne(tables -> tables.jobs().byId(id(1))).isPresent();
        assertOne(tables -> tables.jobs().byId("1vvvvvvvvvvvv")).isEmpty();
    }

    @Test
    void everyMixOfFiltersIsListedNewestFirstInPages() {
        var random = new SplittableRandom(1);
        List<Job> newestFirst = new ArrayList<>();
        for (long seq = 80; seq > 0; seq--) {
            var labels = new JobOptions(0, null, null, Map.of("a", "v" + random.nextInt(2)), null);
            JobSpec spec = spec("t" + random.nextInt(2), "q" + random.nextInt(3), random.nextBoolean() ? AWKWARD : null)
                    .with(labels);
            newestFirst.add(in(
                    List.of(State.QUEUED, State.FAILED).get(random.nextInt(2)),
                    seq,
                    spec,
                    random.nextBoolean() ? id(99) : null,
                    START));
        }
        save(newestFirst.toArray(Job[]::new));

        for (int mix = 0; mix < 128; mix++) {
            var filter = new JobFilter(
                    (mix & 1) == 0 ? null : "q1",
                    (mix & 2) == 0 ? null : State.FAILED,
                    (mix & 4) == 0 ? null : "t0",
                    (mix & 8) == 0 ? null : AWKWARD,
                    (mix & 16) == 0 ? null : id(99),
                    (mix & 32) == 0 ? List.of() : List.of(Map.entry("a", "v1")),
                    null,
                    null,
                    null,
                    JobFilter.Origin.ANY,
                    (mix & 64) == 0 ? QueueScope.ALL : QueueScope.of(List.of("q1", "q2")));
            assertList(tables -> tables.jobs().list(filter, 70, 3))
                    .as("%s", filter)
                    .isEqualTo(newestFirst.stream()
                            .filter(job -> job.seq() < 70 && filter.matches(job))
                            .limit(3)
                            .toList());
        }
    }

    @Test
    void finishedBeforeGivesTheOldestOfOneStateOutsideBatches() {
        JobSpec spec = spec("q", null);
        save(
                in(State.FAILED, 1, spec, null, at(3)),
                in(State.FAILED, 2, spec, null, at(2)),
                in(State.FAILED, 3, spec, null, at(5)),
                in(State.FAILED, 4, spec, id(9), at(1)),
                in(State.SUCCEEDED, 5, spec, null, at(1)));

        assertList(tables -> tables.jobs().finishedBefore(State.FAILED, Map.of("q", at(5)), 9))
                .extracting(Finished::seq)
                .containsExactly(2L, 1L);
        assertList(tables -> tables.jobs().finishedAfter(State.FAILED, Map.of("q", at(2)), 9))
                .extracting(Finished::seq)
                .containsExactly(3L, 1L);
    }

    @Test
    void batchesAreListedNewestFirstAndSweptByHowTheyEnded() {
        Counts clean = Counts.NONE.plus(State.SUCCEEDED, 1);
        List<Batch> batches = List.of(
                new Batch(id(1), START, at(2), null, clean, List.of("q"), 0, 0, "nightly"),
                new Batch(id(2), START, at(1), null, clean, List.of("q"), 0, 0, null),
                new Batch(id(3), START, at(1), null, clean.plus(State.CANCELLED, 1), List.of("q"), 0, 1, null),
                new Batch(id(4), START, null, null, clean.plus(State.BLOCKED, 1), List.of("q"), 0, 0, null));
        write(transaction -> batches.forEach(batch -> put(transaction.batches(), batch.seq(), batch)));

        assertList(tables -> tables.batches().scan(4).toList())
                .containsExactly(batches.get(2), batches.get(1), batches.get(0));
        assertList(tables -> tables.batches().finishedBefore(true, Map.of("q", at(3)), 9))
                .extracting(Finished::seq)
                .containsExactly(2L, 1L);
        assertList(tables -> tables.batches().finishedAfter(true, Map.of("q", at(1)), 9))
                .extracting(Finished::seq)
                .containsExactly(1L);
        assertList(tables -> tables.batches().finishedBefore(false, Map.of("q", at(3)), 9))
                .extracting(Finished::seq)
                .containsExactly(3L);
    }

    @Test
    void schedulesAreListedNewestFirstAndDueEarliestFirst() {
        List<Instant> times = Arrays.asList(START, at(-1), at(1), null);
        write(transaction -> IntStream.range(0, 4)
                .forEach(i -> put(
                        transaction.schedules(),
                        "s" + i,
                        new StoredSchedule(
                                i, "s" + i, "@daily", "UTC", false, times.get(i), null, StoredSchedule.Tally.NONE))));

        assertList(tables -> tables.schedules().list(3, 2))
                .extracting(StoredSchedule::name)
                .containsExactly("s2", "s1");
        assertList(tables -> tables.schedules().due(START)).containsExactly("s1", "s0");
    }

    @Test
    void receiptsAndEdgesGoWithWhatTheyBelongTo() {
        List<EdgeTable.Edge> edges = List.of(
                new EdgeTable.Edge(5, 2, 2, AWKWARD),
                new EdgeTable.Edge(5, 7, 1, null),
                new EdgeTable.Edge(5, 8, 8, null),
                new EdgeTable.Edge(6, 1, 1, "a"));
        write(transaction -> {
            Map.of("a", id(1), "b", id(1), "A", id(2))
                    .forEach((key, made) -> put(
                            transaction.idempotency(), key, new IdempotencyRecord(key, "same", made, List.of(), null)));
            transaction.edges().add(edges);
        });
        write(transaction -> {
            transaction.idempotency().deleteFor(List.of(id(1)));
            transaction.edges().deleteFor(List.of(6L));
            transaction.edges().remove(5, 8);
        });

        assertRows(tables -> tables.idempotency().all()).containsOnlyKeys("A");
        assertList(tables -> tables.edges().of(5, 0, 9)).isEqualTo(edges.subList(0, 2));
        assertList(tables -> tables.edges().of(6, 0, 9)).isEmpty();
    }

    @Test
    void sweepTakesOnlyTheOldReservations() {
        write(transaction -> Map.of(
                        "job",
                        id(1),
                        "old",
                        IdempotencyRecord.reserving(START, id(2)),
                        "new",
                        IdempotencyRecord.reserving(START.plusSeconds(9), id(3)))
                .forEach((key, made) -> put(
                        transaction.idempotency(), key, new IdempotencyRecord(key, "same", made, List.of(), null))));

        write(transaction -> transaction.idempotency().deleteReservationsBefore(START.plusSeconds(5)));

        assertRows(tables -> tables.idempotency().all()).containsOnlyKeys("job", "new");
    }

    /** Writes each value over the one before, and then deletes the row. */
    @SafeVarargs
    private <K, V> void assertKept(Function<Tables, Table<K, V>> table, K key, V... values) {
        for (V value : values) {
            write(transaction -> put(table.apply(transaction), key, value));
            assertRows(tables -> table.apply(tables).find(List.of(key, key)).await())
                    .isEqualTo(Map.of(key, value));
        }
        write(transaction -> put(table.apply(transaction), key, null));
        assertRows(tables -> table.apply(tables).all()).isEmpty();
    }
}
