package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.ChangeJob;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.Settle;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.engine.command.Sweep;
import dev.sluice.job.Batch;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.Upstream.When;
import dev.sluice.store.OpenStore;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What retention must leave whole. */
class SweepsTest extends OnAnEngine {
    @ParameterizedTest
    @EnumSource(Store.class)
    void workflowThatIsPartlyRemovedCannotBeRetried(Store kind) {
        start(OpenStore.empty(kind), 1);
        List<NewJob> steps = IntStream.range(0, 2 * Sweep.AT_ONCE)
                .mapToObj(i -> Draft.job("step" + i)
                        .step(When.SUCCEEDED, i == 0 ? List.of() : List.of("step0"))
                        .build())
                .toList();
        SubmitBatch.Accepted batch = replica.run(new SubmitBatch(new NewBatch(steps, null), null));
        replica.run(Settle.of(replica.release(0), Outcome.Failed.forGood("no")));

        sweep(Instant.now().plus(Duration.ofDays(36500)));
        var retry = replica.engine.submit(
                new ChangeJob(JobAction.RETRY, batch.jobs().get(0), QueueScope.ALL));
        replica.settle();

        assertRefused(retry, Refusal.Reason.NOT_FOUND);
        assertThat(counts().total()).isEqualTo(Sweep.AT_ONCE);
        assertThat(store.<Optional<Batch>>read(tables -> tables.batches().byId(batch.id())))
                .isEmpty();
        sweep(clock.instant().minus(Duration.ofDays(365)));
        assertThat(counts().total()).isZero();
    }

    @ParameterizedTest
    @EnumSource(Store.class)
    void jobThatStoodInForASpawnIsKeptWithTheWorkflowThatNeedsIt(Store kind) {
        start(OpenStore.empty(kind), 3);
        String standIn = submit(Draft.job("first").unique("part", false));
        List<NewJob> steps = List.of(
                Draft.job("split").step(When.SUCCEEDED, List.of()).build(),
                Draft.job("merge")
                        .step(When.SUCCEEDED, List.of("split"))
                        .delay(Duration.ofHours(1))
                        .build());
        String batch =
                replica.run(new SubmitBatch(new NewBatch(steps, null), null)).id();
        replica.run(new Settle(
                replica.release(1).claim(),
                DONE,
                null,
                List.of(Draft.job("again").unique("part", false).build())));
        replica.run(Settle.of(replica.release(0), DONE));

        sweep(clock.instant().plusSeconds(1));
        assertThat(job(standIn).batch()).isEqualTo(batch);

        clock.pass(Duration.ofHours(1));
        replica.runFor(Duration.ofSeconds(1));
        replica.run(Settle.of(replica.release(0), DONE));
        sweep(clock.instant().plusSeconds(1));
        assertThat(marks()).isEmpty();
    }

    private void sweep(Instant cutoff) {
        Map<String, Instant> cutoffs = Map.of("default", cutoff);
        replica.run(store.<Sweep>read(tables -> new Sweep(
                tables.jobs().finishedBefore(State.SUCCEEDED, cutoffs, 9),
                Stream.of(true, false)
                        .flatMap(succeeded -> tables.batches().finishedBefore(succeeded, cutoffs, 9).stream())
                        .toList())));
    }
}
