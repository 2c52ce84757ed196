package dev.sluice.job;

import static dev.sluice.job.Samples.PASSING_FAILURE;
import static dev.sluice.job.Samples.PERMANENT_FAILURE;
import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.SECRET;
import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.SUCCESS;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.ended;
import static dev.sluice.job.Samples.in;
import static dev.sluice.job.Samples.spec;
import static dev.sluice.job.Samples.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobTest {
    private static final Job RUNNING = in(State.RUNNING, 1);

    @Test
    void jobIsScheduledOnlyIfItsTimeIsYetToCome() {
        assertThat(waiting(1, spec("q", null), at(1)).state()).isEqualTo(State.SCHEDULED);
        assertThat(waiting(1, spec("q", null), START).state()).isEqualTo(State.QUEUED);
        assertThat(waiting(1, spec("q", null), Instant.EPOCH).waitingSince()).isEqualTo(START);
    }

    @ParameterizedTest
    @CsvSource({
        // from, then what each of due, claim, success, cancel and retry leads to
        "BLOCKED, illegal, illegal, illegal, cancelled, refused",
        "SCHEDULED, queued, illegal, illegal, cancelled, queued",
        "QUEUED, illegal, running, illegal, cancelled, refused",
        "RUNNING, illegal, illegal, succeeded, cancelled, refused",
        "SUSPENDED, illegal, illegal, illegal, cancelled, queued",
        "SUCCEEDED, illegal, illegal, illegal, refused, refused",
        "FAILED, illegal, illegal, illegal, refused, queued",
        "CANCELLED, illegal, illegal, illegal, cancelled, queued"
    })
    void eachStateHasTheseMoves(State from, String due, String claim, String success, String cancel, String retry) {
        Job job = in(from, 1);

        assertThat(Stream.<Supplier<Job>>of(
                                job::due,
                                () -> job.claimed(REPLICA, SECRET, START),
                                () -> ended(job, SUCCESS, START),
                                () -> job.cancelled(START),
                                () -> job.retried(START))
                        .map(JobTest::leadsTo))
                .containsExactly(due, claim, success, cancel, retry);
    }

    @Test
    void failureIsRetriedUntilTheAttemptsAreSpent() {
        Job first = ended(RUNNING, PASSING_FAILURE, at(1));
        Job second = ended(first.due().claimed(REPLICA, SECRET, at(2)), PASSING_FAILURE, at(3));
        Job third = ended(second.due().claimed(REPLICA, SECRET, at(4)), PASSING_FAILURE, at(5));

        assertThat(first.runAt()).isBetween(at(4_001), at(6_001));
        assertThat(second.runAt()).isBetween(at(8_003), at(12_003));
        assertThat(third.state()).isEqualTo(State.FAILED);
        assertThat(third.finishedAt()).isEqualTo(at(5));
        assertThat(third.attempts())
                .containsExactly(
                        new Attempt(1, START, at(1), "try again", null, null, SECRET, ClaimStatus.LOST),
                        new Attempt(2, at(2), at(3), "try again", null, null, SECRET, ClaimStatus.LOST),
                        new Attempt(3, at(4), at(5), "try again", null, null, SECRET, ClaimStatus.LOST));
    }

    @Test
    void permanentFailureEndsTheJobAtOnce() {
        assertThat(ended(RUNNING, PERMANENT_FAILURE, START))
                .returns(State.FAILED, Job::state)
                .returns("no use", Job::error)
                .returns(null, Job::owner);
    }

    @Test
    void successClearsTheErrorOfAnEarlierAttempt() {
        Job second = ended(RUNNING, PASSING_FAILURE, START).due().claimed(REPLICA, SECRET, START);

        assertThat(second.error()).isEqualTo("try again");
        assertThat(ended(second, SUCCESS, START).error()).isNull();
    }

    @Test
    void lostAttemptsCountAndHandedBackOnesDoNot() {
        Job lost = RUNNING;
        Job handedBack = RUNNING;
        for (int i = 0; i < 2; i++) {
            lost = ended(lost, new Outcome.Lost(), at(9)).claimed(REPLICA, SECRET, at(9));
            handedBack = ended(handedBack, new Outcome.Released("shutdown", Duration.ZERO), at(9))
                    .claimed(REPLICA, SECRET, at(9));
        }

        assertThat(ended(lost, new Outcome.Lost(), at(9)).state()).isEqualTo(State.FAILED);
        assertThat(lost.error()).contains("worker was lost");
        assertThat(handedBack).returns(1, Job::spent).returns(START, Job::runAt).returns(null, Job::error);
    }

    @Test
    void postponedJobNoLongerWaitsToRetry() {
        Job again = ended(RUNNING, PASSING_FAILURE, at(1)).due().claimed(REPLICA, SECRET, at(9));

        assertThat(again.error()).isNotNull();
        assertThat(ended(again, new Outcome.Postponed(Duration.ofHours(1)), at(9)))
                .returns(State.SCHEDULED, Job::state)
                .returns(null, Job::error);
    }

    @Test
    void jobThatHasToRunAloneStillDoesOnceItIsPostponed() {
        Job suspect = RUNNING;
        for (int i = 0; i < 2; i++) {
            suspect = ended(suspect, new Outcome.Lost(), START).claimed(REPLICA, SECRET, START);
        }

        assertThat(Suspicion.runsAlone(ended(suspect, new Outcome.Postponed(Duration.ZERO), START)))
                .isTrue();
    }

    @Test
    void reopenedJobGetsAllItsAttemptsButNeverAnOldToken() {
        Job again = RUNNING.cancelled(START).retried(at(1)).claimed(REPLICA, SECRET, at(1));

        assertThat(again.spent()).isOne();
        assertThat(again.claim().attempt()).isEqualTo(2);
        assertThat(again.isHeld(RUNNING.claim())).isFalse();
        assertThat(again.attempts())
                .extracting(Attempt::claim)
                .containsExactly(ClaimStatus.CANCELLED, ClaimStatus.HELD);
    }

    @Test
    void secondCancelChangesNothing() {
        Job cancelled = RUNNING.cancelled(at(1));

        assertThat(cancelled.attempts())
                .containsExactly(new Attempt(1, START, at(1), "cancelled", null, null, SECRET, ClaimStatus.CANCELLED));
        assertThat(cancelled.cancelled(at(2))).isEqualTo(cancelled);
    }

    @Test
    void errorBecomesOneBoundedLineWithoutPasswords() {
        assertThat(errorOf("a\0b\nc\uD800 http://u:pw@h/")).isEqualTo("a b c  http://u:***@h/");
        assertThat(errorOf("😀".repeat(5_000))).isEqualTo("😀".repeat(Limits.ERROR_CHARS));
    }

    private static String errorOf(String message) {
        return ended(RUNNING, Outcome.Failed.forGood(message), START).error();
    }

    private static String leadsTo(Supplier<Job> move) {
        try {
            return move.get().state().label();
        } catch (Refusal refusal) {
            assertThat(refusal.reason()).isEqualTo(Refusal.Reason.WRONG_STATE);
            return "refused";
        } catch (IllegalStateException bug) {
            return "illegal";
        }
    }
}
