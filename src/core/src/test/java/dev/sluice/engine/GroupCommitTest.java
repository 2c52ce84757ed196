package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.ChangeJob;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.DeleteQueue;
import dev.sluice.engine.command.EditKey;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.PauseQueue;
import dev.sluice.engine.command.Settle;
import dev.sluice.engine.command.Submit;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.engine.state.Commit;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueScope;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.Upstream;
import dev.sluice.job.Upstream.When;
import dev.sluice.store.OpenStore;
import dev.sluice.store.StoredKey;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Commands that share a commit, and those that wait for one with room. */
class GroupCommitTest extends OnAnEngine {
    @Test
    void commandsThatWaitShareOneCommitWhichAlsoClaims() {
        start(3);
        var commits = new AtomicInteger();
        store.afterCommit(locks -> commits.incrementAndGet());

        var answers = submitAll("a", "b", "c");

        assertThat(answers).allSatisfy(answer -> assertThat(answer).isCompleted());
        assertThat(replica.running).hasSize(3);
        assertThat(commits).hasValue(1);
    }

    @Test
    void producersWaitForRoomInTheOrderThatTheyCameAndAreThemselvesBounded() {
        start(1);
        replica.run(queue("default", 1));

        var answers = submitAll("a", "b", "c", "gone", "d", "one too many");
        assertRefused(answers.get(5), Refusal.Reason.FULL);
        assertThat(marks()).containsExactly("a");
        answers.get(3).cancel(false);
        for (int i = 0; i < 3; i++) {
            replica.run(Settle.of(replica.release(0), DONE));
        }

        assertThat(marks()).containsExactly("a", "b", "c", "d");
    }

    @Test
    void commitTriesOnlyTheProducersWhoseKeyHasGainedRoom() {
        start(0);
        var limits = new QueueLimits(100, QueueLimits.WhenFull.WAIT, Duration.ofSeconds(5), 100, 100, 1, null);
        replica.run(new EditQueue("default", true, old -> new QueueSettings(limits, QueueOptions.NONE, false)));
        String first = submit(Draft.job("a1").key("a"));
        submit(Draft.job("b1").key("b"));
        var a = new Counted(Draft.job("a2").key("a").submit(), new AtomicInteger());
        var b = new Counted(Draft.job("b2").key("b").submit(), new AtomicInteger());
        var answers = replica.engine.submitAll(List.of(a, b), null);

        submit(Draft.job("c").key("c"));
        submit(Draft.job("d"));
        replica.run(new ChangeJob(JobAction.CANCEL, first, QueueScope.ALL));

        assertThat(answers.get(0)).isCompleted();
        assertThat(List.of(a.tries.get(), b.tries.get())).containsExactly(2, 1);
        replica.run(queue("default", 100));
        assertThat(answers.get(1)).isCompleted();
    }

    private record Counted(Submit submit, AtomicInteger tries) implements Command<Submit.Accepted> {
        @Override
        public Collection<String> locks() {
            return submit.locks();
        }

        @Override
        public Submit.Accepted apply(Commit commit) {
            tries.incrementAndGet();
            return submit.apply(commit);
        }

        @Override
        public boolean takesRoom() {
            return true;
        }
    }

    @Test
    void waitForRoomEndsInARefusal() {
        start(0);
        replica.run(queue("default", 1));
        var waiting = submitAll("a", "b").get(1);

        replica.runFor(Duration.ofMillis(4750));
        assertThat(waiting).isNotDone();
        replica.runFor(Duration.ofMillis(250));

        assertRefused(waiting, Refusal.Reason.FULL);
    }

    @ParameterizedTest
    @EnumSource(Store.class)
    void queueThatIsDeletedAndMadeAgainInOneCommitForgetsItsKeys(Store kind) {
        start(OpenStore.empty(kind), 1);
        var key = new StoredKey.Id("mail", "acme");
        replica.run(queue("mail", 9));
        replica.run(new EditKey(key, null, true));

        var deleted = replica.engine.submit(new DeleteQueue("mail"));
        var made = replica.engine.submit(queue("mail", 9));
        String id = submit(Draft.job("a").queue("mail").key("acme"));

        assertThat(CompletableFuture.allOf(deleted, made)).isCompleted();
        assertThat(job(id).state()).isEqualTo(State.RUNNING);
        assertThat(store.read(tables -> tables.keys().get(key))
                        .orElseThrow()
                        .counts()
                        .running())
                .isEqualTo(1);
    }

    @Test
    void stepThatStartsAsTheOneBeforeItExpiresKeepsCountOfThat() {
        start(2);
        NewJob first = Draft.job("first")
                .step(When.FINISHED, List.of())
                .expires(Duration.ofMillis(100))
                .priority(1)
                .build();
        NewJob second =
                Draft.job("second").step(When.FINISHED, List.of("first")).build();
        List<String> steps = replica.run(new SubmitBatch(new NewBatch(List.of(first, second), null), null))
                .jobs();
        replica.run(Settle.of(replica.release(0), Outcome.Failed.forGood("no use")));
        replica.run(new PauseQueue("default", true));
        replica.run(Settle.release(replica.release(0), "later"));
        replica.run(new ChangeJob(JobAction.RETRY, steps.get(0), QueueScope.ALL));

        clock.jump(Duration.ofSeconds(1));
        replica.run(new PauseQueue("default", false));

        assertThat(job(steps.get(1)).state()).isEqualTo(State.RUNNING);
        assertThat(job(steps.get(1)).upstream()).isEqualTo(new Upstream(When.FINISHED, 0, 0, 1, 0, null, false));
    }

    @Test
    void replacementCannotMoveAJobIntoAKeyThatIsFull() {
        start(0);
        replica.run(new EditKey(new StoredKey.Id("default", "full"), new KeyLimits(null, null, 1), null));
        submit(Draft.job("a").key("full").unique("inside", false));
        submit(Draft.job("b").key("other").unique("outside", false));

        var moving = replica.engine.submit(
                Draft.job("c").key("full").unique("outside", true).submit());
        submit(Draft.job("d").key("full").unique("inside", true));

        assertRefused(moving, Refusal.Reason.FULL);
        assertThat(marks()).containsExactly("d", "b");
    }

    private List<CompletableFuture<Submit.Accepted>> submitAll(String... marks) {
        var answers = Stream.of(marks)
                .map(mark -> replica.engine.submit(Draft.job(mark).submit()))
                .toList();
        replica.settle();
        return answers;
    }

    @Test
    void jobThatComesBackAndIsCancelledInOneCommitHidesNoOther() {
        start(1);
        String first = submit(Draft.job("first"));
        submit(Draft.job("second"));

        var unused = List.of(
                replica.finish(new Outcome.Released("deploy", Duration.ZERO)),
                // To make a queue, the commit first writes out what it has.
                replica.engine.submit(queue("other", 9)),
                replica.engine.submit(new ChangeJob(JobAction.CANCEL, first, QueueScope.ALL)),
                replica.engine.submit(Draft.job("third").submit()));
        replica.settle();

        assertThat(replica.running)
                .extracting(claimed -> Draft.markOf(claimed.job().spec()))
                .containsExactly("second");
    }
}
