package dev.sluice.inprocess;

import static dev.sluice.inprocess.Waiting.passes;
import static dev.sluice.inprocess.Waiting.resultOf;
import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.consumer.Slots;
import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.Lane;
import dev.sluice.job.Task;
import dev.sluice.queue.WorkQueue;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@QuarkusTest
@TestProfile(SmallService.class)
class LambdasTest {
    @Inject
    WorkQueue queue;

    @Inject
    Slots slots;

    private final CountDownLatch release = new CountDownLatch(1);

    @AfterEach
    void everySlotComesBack() {
        release.countDown();
        eventually().until(slots::isIdle);
    }

    @Test
    void handleTellsWhenTheWorkIsDoneAndGivesItsResult() {
        var answer = new CompletableFuture<String>();
        Task<String> task = queue.enqueue(job -> Uni.createFrom().completionStage(answer));
        task.accepted().await().atMost(PATIENCE);
        task.join().subscribe().with(unwanted -> {}).cancel();
        assertThat(task.isDone()).isFalse();

        answer.complete("done");

        assertThat(resultOf(task)).isEqualTo("done");
        assertThat(task.isDone()).isTrue();
        assertThat(task.cancel()).isFalse();
        assertThat(resultOf(task)).isEqualTo("done");
    }

    @ParameterizedTest
    @CsvSource({"WAITING, vert.x-eventloop", "COMPUTE, sluice-compute", "DEDICATED, sluice-dedicated"})
    void workRunsOnAThreadOfItsLane(Lane lane, String name) {
        Thread thread = resultOf(queue.enqueue(lane, job -> Uni.createFrom().item(Thread::currentThread)));

        assertThat(thread.getName()).startsWith(name);
    }

    @Test
    void fullLanesDelayNoOtherLane() {
        var started = new AtomicInteger();
        List<Task<Boolean>> blocking = new ArrayList<>();
        for (Lane lane : List.of(Lane.COMPUTE, Lane.DEDICATED)) {
            for (int i = 0; i < SmallService.THREADS + 3; i++) {
                blocking.add(queue.enqueue(lane, job -> {
                    started.incrementAndGet();
                    return Uni.createFrom().item(passes(release));
                }));
            }
        }
        eventually().until(() -> started.get() >= 2 * SmallService.THREADS);

        Task<Integer> passing = queue.enqueue(job -> Uni.createFrom().item(started::get));

        assertThat(resultOf(passing)).isEqualTo(2 * SmallService.THREADS);
        release.countDown();
        assertThat(blocking).allMatch(Waiting::resultOf);
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPUTE", "DEDICATED"})
    void cancelInterruptsTheThreadAndRaisesTheFlag(Lane lane) {
        var context = new CompletableFuture<JobContext>();
        var passed = new CompletableFuture<Boolean>();
        Task<Boolean> task = queue.enqueue(lane, job -> {
            context.complete(job);
            return Uni.createFrom().item(passed.complete(passes(release)));
        });
        eventually().until(context::isDone);
        assertThat(context.join().isCancelled()).isFalse();

        assertThat(task.cancel()).isTrue();

        assertThat(passed).succeedsWithin(PATIENCE).isEqualTo(false);
        assertThat(context.join().isCancelled()).isTrue();
        assertThatThrownBy(() -> resultOf(task)).isInstanceOf(CancellationException.class);
    }

    @Test
    void timeOutFailsTheTaskAndCancelsItsUni() {
        var cancelled = new AtomicBoolean();
        Task<Object> task = queue.enqueue(
                Lane.WAITING,
                Duration.ofMillis(50),
                job -> Uni.createFrom().nothing().onCancellation().invoke(() -> cancelled.set(true)));

        assertThatThrownBy(() -> resultOf(task)).hasMessage("timed out after 50ms");
        eventually().untilTrue(cancelled);
    }

    @ParameterizedTest
    @EnumSource(Lane.class)
    void failureReachesItsOwnCallerAlone(Lane lane) {
        var failure = new OutOfMemoryError("thrown by the test");
        Task<String> throwing = queue.enqueue(lane, job -> {
            throw failure;
        });
        Task<String> empty = queue.enqueue(lane, job -> null);
        Task<String> next = queue.enqueue(lane, job -> Uni.createFrom().item("next"));

        assertThat(throwing.join().subscribeAsCompletionStage())
                .failsWithin(PATIENCE)
                .withThrowableThat()
                .withCause(failure);
        assertThatThrownBy(() -> resultOf(empty)).hasMessageContaining("returned null");
        assertThat(resultOf(next)).isEqualTo("next");
    }

    @Test
    void tenProducersOfAThousandGiveExactlyTenThousandRuns() {
        var runs = new AtomicIntegerArray(10_000);
        Queue<Task<Integer>> tasks = new ConcurrentLinkedQueue<>();
        ExecutorService producers = Executors.newFixedThreadPool(10);
        for (int producer = 0; producer < 10; producer++) {
            int first = producer * 1_000;
            Lane lane = List.of(Lane.values()).get(producer % 3);
            producers.execute(() -> IntStream.range(first, first + 1_000).forEach(number -> {
                Task<Integer> task = queue.enqueue(lane, job -> Uni.createFrom().item(runs.incrementAndGet(number)));
                task.accepted().await().atMost(PATIENCE);
                tasks.add(task);
            }));
        }
        producers.shutdown();
        eventually().until(producers::isTerminated);

        assertThat(tasks).hasSize(10_000).allMatch(task -> resultOf(task) == 1);
        assertThat(IntStream.range(0, 10_000).map(runs::get).sum()).isEqualTo(10_000);
    }

    @Test
    void lambdasAreCountedInTheMetrics() {
        double succeeded = attempts("succeeded");
        double failed = attempts("failed");

        resultOf(queue.enqueue(job -> Uni.createFrom().voidItem()));
        assertThatThrownBy(() -> resultOf(queue.enqueue(job -> Uni.createFrom().failure(JobFailure.permanent("no")))))
                .hasMessage("no");

        assertThat(attempts("succeeded")).isEqualTo(succeeded + 1);
        assertThat(attempts("failed")).isEqualTo(failed + 1);
    }

    private static double attempts(String outcome) {
        return given().get("/q/metrics")
                .asString()
                .lines()
                .filter(line ->
                        line.startsWith("sluice_attempts_total{outcome=\"" + outcome + "\",queue=\"(lambdas)\""))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
