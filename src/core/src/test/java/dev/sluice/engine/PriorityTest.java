package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.DeclareTypes;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.worker.Poll;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Priorities hold among workers that one commit serves. */
class PriorityTest extends OnAnEngine {
    private static final String TYPE = "resize";

    @Test
    void jobThatMustRunAloneIsNotOvertakenByALowerPriority() {
        start(0);
        replica.run(new DeclareTypes(List.of(TYPE), null));
        String suspect = submit(Draft.job("suspect").type(TYPE).attempts(2).priority(1));
        poll("dies", 1);
        replica.runFor(Duration.ofSeconds(3));
        submit(Draft.job("high").type(TYPE).priority(2));
        String low = submit(Draft.job("low").type(TYPE));

        poll("first", 2);
        poll("second", 1);
        replica.settle();

        assertThat(job(suspect).state()).isEqualTo(State.RUNNING);
        assertThat(job(low).state()).isEqualTo(State.QUEUED);
    }

    private void poll(String worker, int jobs) {
        Duration second = Duration.ofSeconds(1);
        replica.engine.submitAll(
                List.of(), new Poll(new Poll.Request(worker, List.of(TYPE), QueueScope.ALL, jobs, second, second, 1)));
    }
}
