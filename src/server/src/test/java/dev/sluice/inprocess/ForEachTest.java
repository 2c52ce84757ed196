package dev.sluice.inprocess;

import static dev.sluice.inprocess.Waiting.passes;
import static dev.sluice.inprocess.Waiting.resultOf;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.JobFailure;
import dev.sluice.job.Lane;
import dev.sluice.job.Task;
import dev.sluice.queue.WorkQueue;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
@TestProfile(SmallService.class)
class ForEachTest {
    @Inject
    WorkQueue queue;

    @Test
    void boundIsHeldAndResultsKeepTheItemsOrder() {
        var open = new ConcurrentLinkedDeque<Runnable>();
        var most = new AtomicInteger();
        Task<List<String>> task = queue.enqueue(job -> job.forEach(
                upTo(10),
                3,
                item -> Uni.createFrom().<String>emitter(answer -> {
                    open.add(() -> answer.complete("item " + item));
                    most.accumulateAndGet(open.size(), Math::max);
                })));

        // The newest is always answered first, so the first two items end last.
        for (int left = 10; left > 0; left--) {
            int expected = Math.min(3, left);
            eventually().until(() -> open.size() >= expected);
            open.removeLast().run();
        }

        assertThat(resultOf(task))
                .isEqualTo(upTo(10).stream().map(item -> "item " + item).toList());
        assertThat(most).hasValue(3);
    }

    @Test
    void firstFailureCancelsTheRestAndStartsNoMore() {
        List<Integer> started = new CopyOnWriteArrayList<>();
        List<Integer> cancelled = new CopyOnWriteArrayList<>();
        Task<List<Object>> task = queue.enqueue(job -> job.forEach(upTo(10), 3, item -> {
            started.add(item);
            if (item == 2) {
                throw JobFailure.permanent("the third");
            }
            return Uni.createFrom().nothing().onCancellation().invoke(() -> cancelled.add(item));
        }));

        assertThatThrownBy(() -> resultOf(task)).hasMessage("the third");
        eventually().untilAsserted(() -> assertThat(cancelled).containsExactlyInAnyOrder(0, 1));
        assertThat(started).containsExactly(0, 1, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 50_000})
    void anyNumberOfItemsMayAnswerAtOnceAndWithNull(int items) {
        Task<List<Void>> task = queue.enqueue(
                Lane.COMPUTE,
                job -> job.forEach(upTo(items), 1, item -> Uni.createFrom().voidItem()));

        assertThat(resultOf(task)).isEqualTo(Collections.nCopies(items, null));
    }

    @Test
    void laneDoesNotDeadlockWhenEveryThreadOfItAsksForMore() {
        var allInside = new CountDownLatch(SmallService.THREADS);
        List<Task<List<Integer>>> tasks = Stream.generate(() -> queue.<List<Integer>>enqueue(Lane.COMPUTE, job -> {
                    allInside.countDown();
                    assertThat(passes(allInside)).isTrue();
                    return job.forEach(upTo(500), 8, item -> job.compute(() -> item));
                }))
                .limit(SmallService.THREADS * 10L)
                .toList();

        assertThat(tasks).allSatisfy(task -> assertThat(resultOf(task)).isEqualTo(upTo(500)));
    }

    @Test
    void cancelInterruptsTheStepsThatCompute() {
        var inside = new CountDownLatch(SmallService.THREADS);
        List<Boolean> passed = new CopyOnWriteArrayList<>();
        Task<List<Boolean>> task = queue.enqueue(job -> job.forEach(
                upTo(10),
                SmallService.THREADS,
                item -> job.compute(() -> {
                    inside.countDown();
                    return passed.add(passes(new CountDownLatch(1)));
                })));
        eventually().until(() -> inside.getCount() == 0);

        task.cancel();

        eventually()
                .untilAsserted(() -> assertThat(passed).isEqualTo(Collections.nCopies(SmallService.THREADS, false)));
    }

    private static List<Integer> upTo(int end) {
        return IntStream.range(0, end).boxed().toList();
    }
}
