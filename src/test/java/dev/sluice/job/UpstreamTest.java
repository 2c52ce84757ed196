package dev.sluice.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Upstream.Verdict;
import dev.sluice.job.Upstream.When;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpstreamTest {
    @ParameterizedTest
    @CsvSource({
        "SUCCEEDED, SUCCEEDED, RUN, SKIP, RUN",
        "SUCCEEDED, RUNNING, WAIT, WAIT, WAIT",
        "SUCCEEDED, FAILED, SKIP, RUN, RUN",
        "SUCCEEDED, CANCELLED, SKIP, SKIP, RUN",
        "FAILED, BLOCKED, SKIP, WAIT, WAIT",
        "FAILED, CANCELLED, SKIP, RUN, RUN",
        "CANCELLED, QUEUED, SKIP, WAIT, WAIT"
    })
    void verdictFollowsTheStepsBefore(State one, State other, Verdict succeeded, Verdict failed, Verdict finished) {
        assertThat(Stream.of(When.SUCCEEDED, When.FAILED, When.FINISHED)
                        .map(when ->
                                Upstream.of(when, 0).plus(one, 1).plus(other, 1).verdict()))
                .containsExactly(succeeded, failed, finished);
    }

    @Test
    void stepThatIsRetriedIsWaitedForAgain() {
        Upstream waiting = Upstream.of(When.SUCCEEDED, 2);
        Upstream failed = waiting.plus(State.RUNNING, -1).plus(State.FAILED, 1);

        assertThat(failed.plus(State.FAILED, -1).plus(State.QUEUED, 1)).isEqualTo(waiting);
    }
}
