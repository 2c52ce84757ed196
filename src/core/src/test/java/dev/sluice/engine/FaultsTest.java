package dev.sluice.engine;

import static dev.sluice.engine.Draft.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.ChangeJob;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.Settle;
import dev.sluice.engine.command.Submit;
import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Effects;
import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueScope;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.store.OpenStore;
import dev.sluice.store.RiggedStore;
import dev.sluice.store.Table;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsTest extends OnAnEngine {
    private static final Duration A_WHILE = Duration.ofSeconds(10);

    @ParameterizedTest
    @EnumSource(Store.class)
    void storeThatFailsAtAnyStepOfACommitCostsNoJob(Store kind) {
        start(OpenStore.empty(kind), 1);
        int stepsOfACommit = 20;
        for (int step = 0; step <= stepsOfACommit; step++) {
            String running = submit(Draft.job("running" + step));
            var next = new Submit(Draft.job("next" + step).build(), new IdempotencyKey("key" + step, "same", null));
            if (step < stepsOfACommit) {
                store.failAfter(step, RiggedStore.outage());
            } else {
                store.loseAnswer();
            }

            var outcome = replica.finish(DONE);
            var first = replica.engine.submit(next);
            replica.runFor(Duration.ofMillis(500));
            String id = replica.run(next).id();

            assertRefused(first, Refusal.Reason.UNAVAILABLE);
            assertThat(outcome).isCompleted();
            assertThat(job(running).attempts()).hasSize(1);
            assertThat(job(id).spent()).isEqualTo(1);
            replica.run(Settle.of(replica.release(0), DONE));
        }
        assertThat(marks()).hasSize(2 * stepsOfACommit + 2).doesNotHaveDuplicates();
        assertThat(counts()).isEqualTo(Counts.NONE.plus(State.SUCCEEDED, marks().size()));
    }

    @Test
    void outageRefusesSubmitsAtOnceAndKeepsOutcomes() {
        start(1);
        String id = submit(Draft.job("a"));
        store.tap((method, arguments) -> {
            throw RiggedStore.outage();
        });
        var outcome = replica.finish(DONE);
        replica.runFor(A_WHILE);
        assertThat(outcome).isNotDone();
        assertThat(replica.engine.isHealthy()).isTrue();

        store.failAfter(0, RiggedStore.outage());
        store.tap((method, arguments) -> {});
        replica.runFor(Duration.ofMillis(500));
        assertRefused(replica.engine.submit(Draft.job("b").submit()), Refusal.Reason.UNAVAILABLE);
        replica.runFor(A_WHILE);

        assertThat(outcome).isCompleted();
        assertThat(job(id).state()).isEqualTo(State.SUCCEEDED);
    }

    @ParameterizedTest
    @EnumSource(Store.class)
    void commandThatRefusesHalfwayChangesNothingAndFailsAlone(Store kind) {
        start(OpenStore.empty(kind), 0);
        var before = replica.engine.submit(Draft.job("before").submit());
        var spoilt = replica.engine.submit(halfway(Refusal.invalid("no")));
        var broken = replica.engine.submit(halfway(new OutOfMemoryError()));
        var after = replica.engine.submit(Draft.job("after").submit());
        replica.settle();

        assertRefused(spoilt, Refusal.Reason.INVALID);
        assertRefused(broken, Refusal.Reason.UNAVAILABLE);
        assertThat(List.of(before, after))
                .allSatisfy(answer -> assertThat(answer).isCompleted());
        assertThat(marks()).containsExactly("before", "after");
        assertThat(counts().total()).isEqualTo(2);
    }

    @Test
    void outcomeThatTheStoreWillNotTakeFailsItsJobWithTheCause() {
        start(2);
        String spoilt = submit(Draft.job("spoilt"));
        String neighbour = submit(Draft.job("neighbour"));
        failWrites(written -> json("poison").equals(written));

        var outcomes = List.of(replica.finish(new Outcome.Succeeded(json("poison"))), replica.finish(DONE));
        replica.settle();
        assertThat(job(neighbour).state()).isEqualTo(State.SUCCEEDED);
        replica.runFor(A_WHILE);

        assertThat(outcomes).allSatisfy(outcome -> assertThat(outcome).isCompleted());
        assertThat(job(spoilt).state()).isEqualTo(State.FAILED);
        assertThat(job(spoilt).error()).contains("could not be stored", "on cue");
        assertThat(replica.engine.isHealthy()).isTrue();
    }

    @Test
    void endThatCanNeverBeWrittenTakesHealthDown() {
        start(1);
        submit(Draft.job("a"));
        failWrites(written -> written instanceof Job job && job.state().isFinal());

        var outcome = replica.finish(DONE);
        replica.runFor(A_WHILE);

        assertThat(outcome).isNotDone();
        assertThat(replica.engine.isHealthy()).isFalse();
    }

    @Test
    void callbackThatCannotBeMadeDoesNotStopAnEnd() {
        start(1);
        String id = submit(Draft.job("a").callback("h".repeat(314)));

        replica.run(Settle.of(replica.release(0), Outcome.Failed.forGood("no use")));

        assertThat(job(id).state()).isEqualTo(State.FAILED);
        assertThat(job(id).error()).contains("its callback cannot be made", "no use");
    }

    @Test
    void listenerThatThrowsStopsNothing() {
        start(1);
        replica.run(new EditQueue(
                "default",
                false,
                old -> new QueueSettings(
                        new QueueLimits(1, QueueLimits.WhenFull.REJECT, Duration.ZERO, 1, 1, null, null),
                        old.options(),
                        false)));
        replica.engine.listen(new Listener() {
            @Override
            public void committed(Effects effects, Instant now) {
                throw new OutOfMemoryError();
            }

            @Override
            public void refused(String queue) {
                throw new IllegalStateException();
            }
        });

        String id = submit(Draft.job("a"));
        var tooMany = replica.engine.submit(Draft.job("b").submit());
        replica.settle();
        replica.run(Settle.of(replica.release(0), DONE));

        assertRefused(tooMany, Refusal.Reason.FULL);
        assertThat(job(id).state()).isEqualTo(State.SUCCEEDED);
        assertThat(log.errors).isNotEmpty();
    }

    @Test
    void queueThatCannotBeDealtFromTakesHealthDownAndSparesTheOthers() {
        start(2);
        replica.run(queue("broken", 9));
        failWrites(written -> written instanceof Job job
                && job.state() == State.RUNNING
                && job.spec().queue().equals("broken"));
        String stuck = submit(Draft.job("stuck").queue("broken"));
        String other = submit(Draft.job("other"));
        assertThat(job(other).state()).isEqualTo(State.RUNNING);

        replica.runFor(A_WHILE);
        assertThat(replica.engine.isHealthy()).isFalse();

        store.tap((method, arguments) -> {});
        replica.runFor(A_WHILE);
        assertThat(job(stuck).state()).isEqualTo(State.RUNNING);
        assertThat(job(stuck).spent()).isEqualTo(1);
        assertThat(replica.engine.isHealthy()).isTrue();
    }

    @Test
    void healthReturnsOnceTheJobThatCouldNotStartIsCancelled() {
        start(1);
        failWrites(written -> written instanceof Job job && job.state() == State.RUNNING);
        String stuck = submit(Draft.job("stuck"));
        replica.runFor(A_WHILE);
        assertThat(replica.engine.isHealthy()).isFalse();

        replica.run(new ChangeJob(JobAction.CANCEL, stuck, QueueScope.ALL));
        replica.runFor(A_WHILE);

        assertThat(replica.engine.isHealthy()).isTrue();
    }

    private void failWrites(Predicate<Object> which) {
        store.tap((method, arguments) -> {
            if (method.equals("write")
                    && ((List<?>) arguments[0])
                            .stream().anyMatch(change -> which.test(((Table.Change<?, ?>) change).after()))) {
                throw new RiggedStore.Cue();
            }
        });
    }

    /** Stores a job, and then fails. */
    private static Command<Boolean> halfway(Throwable failure) {
        return new Command<>() {
            @Override
            public Collection<String> locks() {
                return List.of("default");
            }

            @Override
            public Boolean apply(Commit commit) {
                commit.intake.add(Draft.job("halfway").build());
                commit.flushed();
                if (failure instanceof Error error) {
                    throw error;
                }
                throw (RuntimeException) failure;
            }
        };
    }
}
