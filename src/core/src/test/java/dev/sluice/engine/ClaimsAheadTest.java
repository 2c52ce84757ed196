package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.command.DeclareTypes;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.engine.command.Heartbeat;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueScope;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.State;
import dev.sluice.store.OpenStore;
import dev.sluice.testkit.Store;
import dev.sluice.worker.Poll;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ClaimsAheadTest extends OnAnEngine {
    private static final Duration LEASE = Duration.ofSeconds(9);

    @BeforeEach
    void declare() {
        start(OpenStore.empty(Store.SQLITE), 0);
        replica.run(new DeclareTypes(List.of("resize"), null));
    }

    @Test
    void jobThatIsReturnedIsAsItWas() {
        Job queued = job(submit(work("one")));
        Claim first = claimAhead(1).get(0).claim();

        replica.run(new Settle(first, new Outcome.Returned(), null, List.of()));

        assertThat(job(queued.id())).isEqualTo(queued);
        Claim second = claimAhead(1).get(0).claim();
        assertThat(second.attempt()).isEqualTo(1);
        assertThat(replica.run(new Settle(first, DONE, null, List.of())).status())
                .isEqualTo(ClaimStatus.LOST);
        assertThat(job(queued.id()).isHeld(second)).isTrue();
    }

    @Test
    void lostWorkerCostsAnAttemptOnlyOfTheJobsThatAreKnownToHaveStarted() {
        String started = submit(work("started"));
        String waiting = submit(work("waiting"));
        replica.run(new Heartbeat(claimAhead(2).get(0).claim(), null, null));

        replica.runFor(LEASE.plusSeconds(1));

        assertThat(job(started).spent()).isEqualTo(1);
        assertThat(job(waiting)).extracting(Job::state, Job::spent, Job::error).containsExactly(State.QUEUED, 0, null);
        assertThat(claimAhead(2)).as("no job is spared twice").isEmpty();
    }

    @Test
    void jobThatHasStartedKeepsItsAttemptIfItIsReturned() {
        String id = submit(work("one"));
        Claim claim = claimAhead(1).get(0).claim();
        replica.run(new Heartbeat(claim, null, null));

        replica.run(new Settle(claim, new Outcome.Returned(), null, List.of()));

        assertThat(job(id).attempts())
                .singleElement()
                .satisfies(attempt -> assertThat(attempt.error()).startsWith("handed back"));
    }

    @Test
    void timeOutBeginsAfterTheWait() {
        submit(work("one"));
        Job job = claimAhead(1).get(0);

        assertThat(Duration.between(job.lastAttempt().startedAt(), job.lease().deadline()))
                .isEqualTo(job.spec().timeout().plusMillis(250));
    }

    static Stream<Draft> jobsThatMayNotWait() {
        return Stream.of(
                work("once").attempts(1),
                work("expiring").expires(Duration.ofHours(1)),
                work("unique").unique("name", false));
    }

    @ParameterizedTest
    @MethodSource("jobsThatMayNotWait")
    void claimStopsAtAJobThatMayNotWait(Draft urgent) {
        String first = submit(work("first"));
        submit(urgent);
        submit(work("last"));

        assertThat(claimAhead(3)).extracting(Job::id).containsExactly(first);
        assertThat(claimAhead(3)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "8, 100, NONE, , , 6",
        "100, 4, NONE, , , 3",
        "100, 1, NONE, , , 0",
        "100, 100, KEY, , , 0",
        "100, 100, NONE, 1000, , 0",
        "100, 100, NONE, , 1000, 0"
    })
    void claimLeavesAQuarterOfThePlacesAndTakesNothingUnderAnOrderOrARate(
            int concurrency, int keyConcurrency, QueueOptions.Order order, Double rate, Double keyRate, int taken) {
        var limits = new QueueLimits(
                100, QueueLimits.WhenFull.REJECT, Duration.ZERO, concurrency, keyConcurrency, null, rate);
        var options = new QueueOptions(order, keyRate, null, null, null, null);
        replica.run(new EditQueue("default", true, old -> new QueueSettings(limits, options, false)));
        IntStream.range(0, 10).forEach(number -> submit(work("job " + number).key("k")));

        assertThat(claimAhead(10)).hasSize(taken);
    }

    @Test
    void keyWithABreakerGivesNoJobAhead() {
        var options =
                new QueueOptions(QueueOptions.Order.NONE, null, new QueueOptions.Breaker(5, LEASE), null, null, null);
        replica.run(new EditQueue("default", true, old -> new QueueSettings(Replica.DEFAULTS, options, false)));
        submit(work("one").key("k"));

        assertThat(claimAhead(1)).isEmpty();
    }

    private static Draft work(String mark) {
        return Draft.job(mark).type("resize");
    }

    private List<Job> claimAhead(int most) {
        var request = new Poll.Request("worker", List.of("resize"), QueueScope.ALL, most, LEASE, Duration.ZERO, 1);
        var poll = new Poll(request, Poll.Leases.AHEAD, Allowance.ANY);
        replica.engine.serve(poll);
        replica.settle();
        assertThat(poll.answer()).isCompleted();
        return poll.answer().join().stream().map(Claimed::job).toList();
    }
}
