package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.ChangeJob;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A spawn that finds no room, on a clock that the test moves. */
class FullOfParentsTest extends OnAnEngine {
    @Test
    void spawnCostsNoAttemptForAsLongAsJobsEnd() {
        start(1);
        replica.run(queue("default", 100));
        String parent = submit(Draft.job("parent").attempts(1));
        List<String> later = IntStream.range(0, 20)
                .mapToObj(i -> submit(Draft.job("later" + i).delay(Duration.ofDays(1))))
                .toList();
        replica.run(queue("default", 2));

        for (String other : later) {
            spawnForSeconds(20, 4);
            replica.run(new ChangeJob(JobAction.CANCEL, other, QueueScope.ALL));
        }
        spawnForSeconds(31, 4);

        assertThat(job(parent).state()).isEqualTo(State.SUCCEEDED);
        assertThat(job(parent).claim().attempt()).isGreaterThan(10);
    }

    @Test
    void parentsThatOnlyWaitForEachOtherFailInTheEnd() {
        start(1);
        replica.run(queue("default", 2));
        List<String> parents = List.of(
                submit(Draft.job("parent").attempts(1)),
                submit(Draft.job("parent").attempts(1)));

        spawnForSeconds(120, 4);

        assertThat(parents).extracting(id -> job(id).state()).containsExactlyInAnyOrder(State.FAILED, State.SUCCEEDED);
        assertThat(parents)
                .anySatisfy(
                        id -> assertThat(job(id).error()).contains("spawn", "no job of the queue default has ended"));
    }

    private void spawnForSeconds(int seconds, int children) {
        for (int second = 0; second < seconds; second++) {
            while (!replica.running.isEmpty()) {
                Job job = replica.release(0);
                int spawned = Draft.markOf(job.spec()).equals("parent") ? children : 0;
                replica.run(new Settle(
                        job.claim(),
                        DONE,
                        null,
                        Collections.nCopies(spawned, Draft.job("child").build())));
            }
            replica.runFor(Duration.ofSeconds(1));
        }
    }
}
