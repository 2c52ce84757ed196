package dev.sluice.engine.rule;

import static dev.sluice.job.Samples.PASSING_FAILURE;
import static dev.sluice.job.Samples.PERMANENT_FAILURE;
import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.SUCCESS;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.in;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.rule.Gate.Hold;
import dev.sluice.job.JobSpec;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueOptions.Breaker;
import dev.sluice.job.QueueOptions.Order;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.State;
import dev.sluice.store.StoredKey.Control;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyRulesTest {
    private static final QueueLimits LIMITS =
            new QueueLimits(100, QueueLimits.WhenFull.REJECT, Duration.ZERO, 100, 3, 10, null);
    private static final QueueOptions BREAKER =
            new QueueOptions(Order.NONE, null, new Breaker(2, Duration.ofSeconds(30)), null, null, null);

    @Test
    void keysOwnLimitsGoBeforeItsQueues() {
        KeyRules usual = rules(QueueOptions.NONE, Control.NONE);
        KeyRules own = rules(QueueOptions.NONE, Control.NONE.withLimits(new KeyLimits(5, null, 20)));

        assertThat(List.of(usual.gate(1, START).starts(), own.gate(1, START).starts()))
                .containsExactly(2L, 4L);
        assertThat(List.of(usual.capacity(), own.capacity())).containsExactly(10, 20);
        assertThat(List.of(usual.hasSettings(), own.hasSettings())).containsExactly(false, true);
        assertThat(usual.gate(3, START).hold()).isEqualTo(Hold.CONCURRENCY);
    }

    @Test
    void jobsWithoutAKeyAreBoundByNothing() {
        var everything = new QueueOptions(Order.STRICT, 1.0, BREAKER.breaker(), null, null, null);
        var keyless = new KeyRules(new QueueSettings(LIMITS, everything, false), JobSpec.KEYLESS, Control.NONE);

        assertThat(keyless.gate(1000, START).isOpen()).isTrue();
        assertThat(keyless.capacity()).isNull();
        assertThat(List.of(
                        keyless.afterStart(START),
                        keyless.afterAttempt(PASSING_FAILURE, START),
                        keyless.afterMove(in(State.FAILED, 1))))
                .containsOnly(Control.NONE);
    }

    @Test
    void rateHoldsTheNextStartBackAndOutlivesTheKeysJobsThatLong() {
        var options = new QueueOptions(Order.NONE, 4.0, null, null, null, null);
        KeyRules started = rules(options, rules(options, Control.NONE).afterStart(START));

        assertThat(started.gate(0, at(249))).isEqualTo(new Gate(0, Hold.RATE, at(250)));
        assertThat(started.gate(0, at(9_000)).starts()).isEqualTo(1);
        assertThat(started.mattersUntil(START)).isEqualTo(at(250));
        assertThat(started.mattersUntil(at(250))).isNull();
    }

    @Test
    void breakerOpensAfterFailuresInARowAndThenAllowsOneTrial() {
        KeyRules once = after(rules(BREAKER, Control.NONE), PASSING_FAILURE);
        KeyRules open = after(once, PASSING_FAILURE);

        assertThat(once.isBreakerOpen()).isFalse();
        assertThat(open.gate(0, at(29_999))).isEqualTo(new Gate(0, Hold.BREAKER, at(30_000)));
        assertThat(open.gate(0, at(30_000)).starts()).isEqualTo(1);
        assertThat(open.gate(1, at(30_000))).isEqualTo(new Gate(0, Hold.BREAKER, null));
    }

    @Test
    void onlyAnAnswerClosesTheBreaker() {
        KeyRules open = rules(BREAKER, Control.NONE.withFailures(2, START));

        assertThat(List.of(SUCCESS, PERMANENT_FAILURE))
                .noneMatch(outcome -> after(open, outcome).isBreakerOpen());
        assertThat(List.of(new Outcome.Lost(), new Outcome.Released("deploy", Duration.ZERO)))
                .allMatch(outcome -> after(open, outcome).equals(open));
    }

    @Test
    void strictOrderPausesAKeyUntilTheJobThatFailedIsRetried() {
        var strict = new QueueOptions(Order.STRICT, null, null, null, null, null);
        KeyRules free = rules(strict, Control.NONE);
        KeyRules stopped = rules(strict, free.afterMove(in(State.FAILED, 1)));

        assertThat(free.gate(1, START).hold()).isEqualTo(Hold.ORDER);
        assertThat(free.afterMove(in(State.CANCELLED, 1))).isEqualTo(Control.NONE);
        assertThat(stopped.gate(0, START).hold()).isEqualTo(Hold.FAILED_JOB);
        assertThat(stopped.afterMove(in(State.QUEUED, 2))).isEqualTo(stopped.control());
        assertThat(stopped.afterMove(in(State.QUEUED, 1))).isEqualTo(Control.NONE);
        assertThat(rules(QueueOptions.NONE, stopped.control()).isPaused()).isFalse();
    }

    private static KeyRules after(KeyRules rules, Outcome outcome) {
        return new KeyRules(rules.queue(), rules.key(), rules.afterAttempt(outcome, START));
    }

    private static KeyRules rules(QueueOptions options, Control control) {
        return new KeyRules(new QueueSettings(LIMITS, options, false), "acme", control);
    }
}
