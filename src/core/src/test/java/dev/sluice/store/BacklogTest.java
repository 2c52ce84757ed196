package dev.sluice.store;

import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.id;
import static dev.sluice.job.Samples.in;
import static dev.sluice.job.Samples.spec;
import static dev.sluice.job.Samples.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Lease;
import dev.sluice.job.Owner;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.State;
import dev.sluice.store.Backlog.Position;
import dev.sluice.store.Backlog.Slice;
import dev.sluice.store.StoredKey.Control;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BacklogTest extends StoreContract {
    private static final JobSpec SPEC = spec("q", "k");
    private static final QueueType PLACE = new QueueType("q", SPEC.type());

    @Test
    void readyLinesComeByPriorityAndThenByTurnAndFollowTheirKeys() {
        save(waiting(1, SPEC, START));
        write(transaction -> {
            key(transaction, "late", 0, 9, true);
            key(transaction, AWKWARD, 0, 2, true);
            key(transaction, "urgent", 5, 99, true);
            key(transaction, "low", -1, 1, true);
            key(transaction, "held", 10, 1, false);
        });
        assertThat(ready(3)).containsExactly("urgent", AWKWARD, "late");

        write(transaction -> {
            key(transaction, AWKWARD, 0, 10, true);
            key(transaction, "urgent", 5, 99, false);
            put(transaction.keys(), new StoredKey.Id("q", "low"), null);
        });
        assertThat(ready(9)).containsExactly("late", AWKWARD);
        assertList(tables -> tables.backlog().startable().await()).containsExactly(PLACE);

        write(transaction -> put(transaction.queues(), "q", new StoredQueue(1, "q", null, QueueOptions.NONE, true, 0)));
        assertList(tables -> tables.backlog().startable().await()).isEmpty();
    }

    @Test
    void headsGoByTimeAndAnOrderByAge() {
        JobSpec other = spec("q", null);
        save(
                waiting(1, SPEC, at(-1)),
                waiting(2, SPEC, at(-2)),
                waiting(3, SPEC, at(-2)),
                waiting(4, other, at(-3)),
                waiting(5, other, START),
                waiting(6, spec("r", "k"), at(-9)));

        assertList(tables -> tables.backlog()
                        .heads(Map.of(
                                LineId.of(SPEC),
                                new Slice<>(Position.FIRST, 1),
                                LineId.of(other),
                                new Slice<>(Position.FIRST, 9)))
                        .await())
                .extracting(head -> head.job().seq())
                .containsExactlyInAnyOrder(2L, 4L, 5L);
        assertList(tables -> tables.backlog()
                        .oldest(Map.of(StoredKey.Id.of(SPEC), new Slice<>(0L, 2)), State.QUEUED)
                        .await())
                .extracting(Job::seq)
                .containsExactlyInAnyOrder(1L, 2L);
    }

    @Test
    void queueHasWaitedSinceItsFirstJobFellDueButNotSinceBeforeItWasAccepted() {
        save(
                waiting(1, SPEC, at(7)).due(),
                waiting(2, spec("q", null), at(5)).due(),
                waiting(3, SPEC, at(1)),
                waiting(4, spec("r", "k"), at(-9)));

        assertRows(tables -> tables.backlog().waitingSince(List.of("q", "r", "empty")))
                .isEqualTo(Map.of("q", at(5), "r", START));
    }

    @Test
    void waitInOrderLeavesOutTheJobsBehindADurableFunction() {
        Job woken = waiting(6, spec("r", "woken"), START).claimed(REPLICA, 1, START);
        save(
                in(State.SUSPENDED, 1, SPEC, null, START),
                waiting(2, SPEC, at(1)).due(),
                waiting(3, spec("q", "plain"), START).claimed(REPLICA, 1, START),
                waiting(4, spec("q", "plain"), at(2)).due(),
                waiting(5, spec("s", "k"), at(3)).due(),
                woken.with(woken.steps().signalCame()),
                waiting(7, spec("r", "woken"), START));

        assertRows(tables -> tables.backlog().waitingInOrderSince(List.of("q", "r", "s")))
                .isEqualTo(Map.of("q", at(2), "s", at(3)));
    }

    @Test
    void whatIsDueComesEarliestFirst() {
        assertOne(tables -> tables.backlog().nextWake().await()).isEmpty();
        save(waiting(1, SPEC, at(2)), waiting(2, SPEC, at(1)), waiting(3, SPEC, at(3)), waiting(4, SPEC, START));
        assertList(tables -> tables.backlog().dueJobs(at(2), 9).await())
                .extracting(Job::seq)
                .containsExactly(2L, 1L);
        assertOne(tables -> tables.backlog().nextWake().await()).contains(at(1));

        write(transaction -> {
            key(transaction, "k", 0, 1, true);
            transaction.keys().wakeAll("q", Instant.EPOCH);
        });

        assertList(tables -> tables.backlog().dueKeys(START, 9).await()).hasSize(1);
        assertOne(tables -> tables.backlog().nextWake().await()).contains(Instant.EPOCH);
    }

    @Test
    void runningJobIsAbandonedToEveryReplicaButItsOwnUnlessAWorkerHasIt() {
        Job local = waiting(1, SPEC, START).claimed(REPLICA, 1, START);
        save(
                local,
                waiting(2, SPEC, START)
                        .claimed(new Owner("worker", Lease.starting(START, Duration.ZERO, Duration.ZERO)), 1, START));

        assertList(tables -> tables.jobs().abandoned(REPLICA.name(), at(1), 9)).isEmpty();
        assertList(tables -> tables.jobs().abandoned("next", at(1), 9)).containsExactly(local);
    }

    private List<String> ready(int lines) {
        return read(tables -> tables.backlog()
                        .ready(Map.of(PLACE, new Slice<>(Map.of(), lines)))
                        .await())
                .stream()
                .map(line -> line.id().key().key())
                .toList();
    }

    private static void key(Transaction transaction, String key, int priority, long turn, boolean ready) {
        var id = new StoredKey.Id("q", key);
        var line = new StoredKey.Line(PLACE.type(), priority, 1, turn, ready, null);
        put(
                transaction.keys(),
                id,
                new StoredKey(id, Counts.NONE.plus(State.QUEUED, 1), List.of(line), Control.NONE, null, 0));
    }
}
