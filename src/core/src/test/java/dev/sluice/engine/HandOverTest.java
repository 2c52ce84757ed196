package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.Settle;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.State;
import dev.sluice.job.Upstream.When;
import dev.sluice.schedule.ScheduleCommands;
import dev.sluice.store.StoredSchedule;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandOverTest extends OnAnEngine {
    @Test
    void stepGoesOnAfterAScheduleHasReplacedWhatItWaitedFor() {
        start(1);
        List<NewJob> steps = List.of(
                Draft.job("parent").step(When.SUCCEEDED, List.of()).build(),
                Draft.job("last").step(When.SUCCEEDED, List.of("parent")).build());
        String last = replica.run(new SubmitBatch(new NewBatch(steps, null), null))
                .jobs()
                .get(1);
        replica.run(new Settle(
                replica.release(0).claim(),
                DONE,
                null,
                List.of(Draft.job("old").unique("sync", false).build())));
        replica.run(Settle.of(replica.release(0), Outcome.Failed.retryable("later")));
        var nightly = new StoredSchedule(1, "nightly", "@daily", "UTC", false, null, null, StoredSchedule.Tally.NONE);
        replica.run((Command<Boolean>) commit -> {
            commit.rows.schedules.put(nightly.name(), nightly);
            return true;
        });

        replica.run(ScheduleCommands.fire(
                nightly,
                new NewBatch(List.of(Draft.job("new").unique("sync", true).build()), null),
                false,
                true));
        replica.run(Settle.of(replica.release(0), DONE));

        assertThat(job(last).state()).isEqualTo(State.RUNNING);
    }
}
