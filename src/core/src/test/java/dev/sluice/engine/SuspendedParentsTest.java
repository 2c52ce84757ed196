package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.EditKey;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.engine.command.RecordStep;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Job;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.StepCall;
import dev.sluice.job.StepEntry;
import dev.sluice.store.StoredKey;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Where durable functions meet a full queue or a unique name, in ways that few histories of the simulation come to. */
class SuspendedParentsTest extends OnAnEngine {
    private static final StepCall NAP = new StepCall.Sleep(Duration.ofSeconds(1));

    @Test
    void childFindsRoomInAQueueThatIsFullOfJobsBehindItsParent() {
        start(1);
        orderedQueue(2);
        submit(Draft.job("parent").key("acme"));
        suspendOn(NAP);
        submit(Draft.job("second").key("acme"));
        submit(Draft.job("third").key("acme"));
        replica.runFor(Duration.ofSeconds(1));

        assertThat(List.of("one", "two", "three"))
                .extracting(name ->
                        call(name, new StepCall.Start(Draft.job(name).build())).status())
                .containsExactly(StepEntry.Status.SUCCEEDED, StepEntry.Status.SUCCEEDED, StepEntry.Status.WAITING);
    }

    @Test
    void parentStopsWaitingForRoomInItsOwnKeyOnceThatHasAnOrder() {
        start(1);
        submit(Draft.job("parent").key("acme"));
        submit(Draft.job("second").key("acme").delay(Duration.ofDays(1)));
        replica.run(new EditKey(new StoredKey.Id("default", "acme"), new KeyLimits(null, null, 1), null));
        var start = new StepCall.Start(Draft.job("child").key("acme").build());
        suspendOn(start);

        orderedQueue(10);
        replica.runFor(Duration.ofSeconds(1));

        assertThat(replica.running).hasSize(1);
        assertThat(call("wait", start).error()).contains("could only run after its own parent");
    }

    @Test
    void jobThatReplacesASuspendedOneNeedsRoom() {
        start(1);
        orderedQueue(1);
        String old = submit(Draft.job("old").unique("report", false));
        suspendOn(NAP);
        submit(Draft.job("other"));

        var answer =
                replica.engine.submit(Draft.job("new").unique("report", true).submit());
        replica.settle();

        assertRefused(answer, Refusal.Reason.FULL);
        assertThat(job(old).state()).isEqualTo(State.SUSPENDED);
    }

    @Test
    void childThatMovesItsDuplicateToAFullKeyWaits() {
        start(1);
        submit(Draft.job("parent"));
        replica.run(new EditKey(new StoredKey.Id("default", "acme"), new KeyLimits(null, null, 1), null));
        submit(Draft.job("other").key("acme"));
        submit(Draft.job("old").unique("report", false));

        var start = new StepCall.Start(
                Draft.job("new").key("acme").unique("report", true).build());

        assertThat(call("child", start).status()).isEqualTo(StepEntry.Status.WAITING);
    }

    @Test
    void childSucceedsThoughItsSpawnReplacesItsParent() {
        start(1);
        String parent = submit(Draft.job("parent").unique("report", false));
        String id =
                call("child", new StepCall.Start(Draft.job("child").build())).child();
        suspendOn(new StepCall.Join(List.of(id)));

        Job child = replica.release(0);
        replica.run(new Settle(
                child.claim(),
                DONE,
                null,
                List.of(Draft.job("new").unique("report", true).build())));

        assertThat(job(parent).state()).isEqualTo(State.CANCELLED);
        assertThat(job(id).state()).isEqualTo(State.SUCCEEDED);
        assertThat(counts().cancelled()).isEqualTo(1);
        assertThat(counts().running()).isEqualTo(1);
    }

    private void orderedQueue(int capacity) {
        var limits = new QueueLimits(capacity, QueueLimits.WhenFull.REJECT, Duration.ZERO, 100, 100, null, null);
        var options = new QueueOptions(QueueOptions.Order.KEY, null, null, null, null, null);
        replica.run(new EditQueue("default", true, old -> new QueueSettings(limits, options, false)));
    }

    private StepEntry call(String name, StepCall call) {
        return replica.run(new RecordStep(replica.running.get(0).job().claim(), name, call))
                .entry();
    }

    private void suspendOn(StepCall call) {
        call("wait", call);
        replica.run(Settle.of(replica.release(0), new Outcome.Suspended(List.of("wait"))));
    }
}
