package dev.sluice.consumer;

import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.Counts;
import dev.sluice.job.Lane;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueLimits.WhenFull;
import dev.sluice.job.Refusal;
import dev.sluice.job.Task;
import dev.sluice.service.Observers;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The bound on lambdas: room for two, two more may wait, and one runs at a time. The test is the consumer. */
class LambdaQueueTest {
    private static final Duration LONG = Duration.ofHours(1);

    private static final Vertx VERTX = Vertx.vertx();

    private final Slots slots = new Slots(1, 1, 1);
    private final Lanes lanes = new Lanes(VERTX, slots);
    private final Queue<Execution> started = new ConcurrentLinkedQueue<>();
    private LambdaQueue lambdas = lambdas(WhenFull.WAIT, LONG);

    @AfterAll
    static void close() {
        VERTX.close();
    }

    @Test
    void producersWaitForRoomInTheOrderThatTheyCame() {
        List<Task<String>> all = enqueue(4);
        assertThat(lambdas.counts()).isEqualTo(new Counts(0, 1, 1, 0, 0, 0, 0, 0));

        for (Task<String> task : all) {
            assertThat(finishNext()).isSameAs(task);
            assertThat(task.accepted().subscribeAsCompletionStage()).succeedsWithin(PATIENCE);
            assertThat(lambdas.counts().unfinished()).isLessThanOrEqualTo(2);
        }
        assertThat(lambdas.counts()).isEqualTo(Counts.NONE);
    }

    @Test
    void producersThatWaitAreThemselvesBounded() {
        List<Task<String>> all = enqueue(5);

        assertThat(all).map(Task::isDone).containsExactly(false, false, false, false, true);
        assertRefused(all.get(4), Refusal.Reason.FULL);
    }

    @Test
    void lambdaGetsTheSlotOfAStoredJobWhoseCommitFailed() {
        assertThat(slots.reserve(Lane.DEDICATED)).isTrue();
        Task<String> behind = enqueue(1).get(0);
        assertThat(started).isEmpty();

        slots.unreserve(Lane.DEDICATED, 1);

        assertThat(finishNext()).isSameAs(behind);
    }

    @Test
    void rejectRefusesAtOnce() {
        lambdas = lambdas(WhenFull.REJECT, LONG);

        assertThat(enqueue(3)).map(Task::isDone).containsExactly(false, false, true);
    }

    @Test
    void waitEndsInARefusalAndTheLambdaNeverRuns() {
        lambdas = lambdas(WhenFull.WAIT, Duration.ofMillis(20));

        assertRefused(enqueue(3).get(2), Refusal.Reason.FULL);

        finishNext();
        finishNext();
        assertThat(lambdas.counts()).isEqualTo(Counts.NONE);
    }

    @Test
    void cancelledLambdaGivesUpItsPlaceWhereverItWaits() {
        List<Task<String>> all = enqueue(4);

        all.get(2).cancel();
        all.get(1).cancel();

        assertThat(List.of(finishNext(), finishNext())).isEqualTo(List.of(all.get(0), all.get(3)));
        assertThatThrownBy(() -> all.get(2).accepted().await().atMost(PATIENCE))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void lambdaThatWaitedIsNotKeptOnceItIsDone() {
        var waited = new WeakReference<>(enqueue(3).get(2));
        finishNext();
        finishNext();
        finishNext();

        eventually().until(() -> {
            System.gc();
            return waited.refersTo(null);
        });
    }

    @Test
    void drainRunsWhatWasAcceptedUntilItsTimeIsUp() {
        List<Task<String>> all = enqueue(3);

        lambdas.close();
        assertRefused(all.get(2), Refusal.Reason.UNAVAILABLE);
        assertRefused(enqueue(1).get(0), Refusal.Reason.UNAVAILABLE);
        assertThat(all.get(1).isDone()).isFalse();

        lambdas.abandonQueued("time is up");
        assertThatThrownBy(() -> all.get(1).join().await().atMost(PATIENCE)).hasMessage("time is up");
        assertThat(finishNext()).isSameAs(all.get(0));
    }

    @Test
    void lambdasAndStoredJobsTakeTurnsInAFullLane() {
        List<Task<String>> all = enqueue(2);
        slots.storedJobsWait(Lane.DEDICATED, true);
        assertThat(slots.reserve(Lane.DEDICATED)).isFalse();

        finishNext();
        assertThat(slots.reserve(Lane.DEDICATED)).as("a slot for a stored job").isTrue();
        freeTheSlot();

        assertThat(slots.reserve(Lane.DEDICATED)).isFalse();
        assertThat(finishNext()).isSameAs(all.get(1));
    }

    private LambdaQueue lambdas(WhenFull whenFull, Duration maxWait) {

        var limits = new QueueLimits(2, whenFull, maxWait, 1, 1, null, null);
        return new LambdaQueue(limits, 2, slots, lanes, started::addAll, new Observers(List.of()));
    }

    private List<Task<String>> enqueue(int count) {
        return Stream.generate(() -> lambdas.<String>enqueue(
                        Lane.DEDICATED, LONG, job -> Uni.createFrom().item("done")))
                .limit(count)
                .toList();
    }

    private Execution finishNext() {
        assertThat(started).hasSize(1);
        Execution next = started.remove();
        next.succeeded("done");
        freeTheSlot();
        return next;
    }

    private void freeTheSlot() {
        slots.freeThread(Lane.DEDICATED);
        slots.freeJob(Lane.DEDICATED);
    }

    private static void assertRefused(Task<?> task, Refusal.Reason reason) {
        assertThat(List.<Uni<?>>of(task.accepted(), task.join()))
                .allSatisfy(answer -> assertThatThrownBy(() -> answer.await().atMost(PATIENCE))
                        .isInstanceOfSatisfying(
                                Refusal.class,
                                refusal -> assertThat(refusal.reason()).isEqualTo(reason)));
    }
}
