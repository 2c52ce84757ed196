package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.State;
import dev.sluice.store.RiggedStore;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Everything can be written but what falls due. */
class StoppedTimersTest extends OnAnEngine {
    private static final Duration A_WHILE = Duration.ofSeconds(10);

    @Test
    void storeThatTurnsTimersDownFailsReadinessUntilTheyFire() {
        String id = stopTimers(() -> {
            throw RiggedStore.outage();
        });
        assertThat(replica.engine.isServed()).isFalse();
        assertThat(replica.engine.isHealthy()).isTrue();

        assertRecovers(id);
    }

    @Test
    void timersThatRunOutOfMemoryFailLivenessUntilTheyFire() {
        String id = stopTimers(() -> {
            throw new OutOfMemoryError("on cue");
        });
        assertThat(replica.engine.isHealthy()).isFalse();

        assertRecovers(id);
    }

    private String stopTimers(Runnable fault) {
        start(0);
        String id = submit(Draft.job("due").delay(Duration.ofSeconds(1)));
        store.tap((method, arguments) -> {
            if (method.equals("dueJobs")) {
                fault.run();
            }
        });
        replica.runFor(A_WHILE);
        return id;
    }

    private void assertRecovers(String id) {
        store.tap((method, arguments) -> {});
        replica.runFor(A_WHILE);

        assertThat(job(id).state()).isEqualTo(State.QUEUED);
        assertThat(replica.engine.isServed()).isTrue();
        assertThat(replica.engine.isHealthy()).isTrue();
    }
}
