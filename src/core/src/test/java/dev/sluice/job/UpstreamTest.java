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
        "SUCCEEDED, UNFINISHED, WAIT, WAIT, WAIT",
        "SUCCEEDED, FAILED, SKIP, RUN, RUN",
        "SUCCEEDED, CANCELLED, SKIP, SKIP, RUN",
        "FAILED, UNFINISHED, SKIP, WAIT, WAIT",
        "FAILED, CANCELLED, SKIP, RUN, RUN",
        "SUCCEEDED, UNNEEDED, SKIP, SKIP, RUN",
        "CANCELLED, UNFINISHED, SKIP, WAIT, WAIT"
    })
    void verdictFollowsTheStepsBefore(
            Conclusion one, Conclusion other, Verdict succeeded, Verdict failed, Verdict finished) {
        assertThat(Stream.of(When.SUCCEEDED, When.FAILED, When.FINISHED)
                        .map(when ->
                                Upstream.of(when, 0).plus(one, 1).plus(other, 1).verdict()))
                .containsExactly(succeeded, failed, finished);
    }

    @Test
    void stepThatIsRetriedIsWaitedForAgain() {
        Upstream waiting = Upstream.of(When.SUCCEEDED, 2);
        Upstream failed = waiting.plus(Conclusion.UNFINISHED, -1).plus(Conclusion.FAILED, 1);

        assertThat(failed.plus(Conclusion.FAILED, -1).plus(Conclusion.UNFINISHED, 1))
                .isEqualTo(waiting);
    }
}
