package dev.sluice.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ClockSetbackTest {
    private static final Instant BEGAN = Instant.parse("2027-01-01T12:00:00Z");
    private static final Duration HOUR = Duration.ofHours(1);

    /** A minute after the waits began, the clock has gone back by an hour. */
    private static final Instant NOW = BEGAN.plusSeconds(60).minus(HOUR);

    private static final ClockSetback SETBACK = new ClockSetback(NOW, HOUR);
    private static final JobSpec SPEC = Samples.spec("q", null);

    @Test
    void delayKeepsWhatWasLeftOfIt() {
        assertThat(rewound(job(SPEC, BEGAN, 90)).runAt()).isEqualTo(NOW.plusSeconds(30));
    }

    @Test
    void timeThatWasAskedForStands() {
        Job timed = job(SPEC.with(SPEC.options().asTimed()), BEGAN, 90);

        assertThat(rewound(timed).runAt()).isEqualTo(timed.runAt());
    }

    @Test
    void longDelayStandsInCaseTheClockIsPutRightAgain() {
        Job nextMonth = job(SPEC, BEGAN, 30 * 86_400);

        assertThat(rewound(nextMonth).runAt()).isEqualTo(nextMonth.runAt());
    }

    @Test
    void waitThatBeganSinceStands() {
        Job newer = job(SPEC, NOW, 7200);

        assertThat(rewound(newer)).isEqualTo(newer);
    }

    @Test
    void queuedJobGoesBeforeThoseToCome() {
        assertThat(rewound(job(SPEC, BEGAN, 0)).waitingSince()).isEqualTo(NOW);
    }

    @Test
    void claimKeepsItsDeadlineAndAtMostOneLease() {
        Lease lease = rewound(claimed(Lease.starting(BEGAN, Duration.ofSeconds(70), Duration.ofSeconds(600))))
                .lease();

        assertThat(lease.until()).isEqualTo(NOW.plusSeconds(70));
        assertThat(lease.deadline()).isEqualTo(NOW.plusSeconds(540));
    }

    @Test
    void fixedLeaseMovesUnlessItWasSetSince() {
        Instant deadline = BEGAN.plus(HOUR);

        assertThat(rewound(claimed(Lease.fixed(BEGAN.plusSeconds(90), deadline)))
                        .wakeAt())
                .isEqualTo(NOW.plusSeconds(30));
        assertThat(rewound(claimed(Lease.fixed(NOW.plusSeconds(5), deadline))).wakeAt())
                .isEqualTo(NOW.plusSeconds(5));
    }

    /** Each replica rewinds every job. */
    private static Job rewound(Job job) {
        Job idempotency = SETBACK.rewind(job, NOW);
        assertThat(SETBACK.rewind(idempotency, NOW)).isEqualTo(idempotency);
        return idempotency;
    }

    private static Job claimed(Lease lease) {
        return job(SPEC, BEGAN, 0).claimed(new Owner("worker", lease), 1, BEGAN);
    }

    private static Job job(JobSpec spec, Instant at, int delaySeconds) {
        return Job.accepted(Samples.id(1), spec, null, at.plusSeconds(delaySeconds), null, at);
    }
}
