package dev.sluice.store;

import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.spec;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Samples;
import dev.sluice.job.State;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** A store writes the rows of a commit together, and must keep apart those that are nearly alike. */
class ManyRowsTest extends StoreContract {
    @Test
    void jobsThatAreWrittenTogetherComeBackEachAsItWas() {
        var random = new SplittableRandom(1);
        long seq = 0;
        for (int round = 0; round < 60; round++) {
            int odds = 1 + random.nextInt(40);
            Map<Long, Job> jobs = new LinkedHashMap<>();
            for (int left = 1 + random.nextInt(150); left > 0; left--) {
                JobSpec spec =
                        spec(random.nextInt(odds) == 0 ? "other" : "q", random.nextInt(odds) == 0 ? AWKWARD : null);
                State state =
                        random.nextInt(odds) == 0 ? State.ALL.get(random.nextInt(State.ALL.size())) : State.QUEUED;
                seq++;
                jobs.put(seq, Samples.in(state, seq, spec, random.nextInt(odds) == 0 ? "batch" : null, at(1)));
            }
            change(Map.of(), jobs);

            Map<Long, Job> moved = new LinkedHashMap<>(jobs);
            moved.replaceAll((same, job) -> job.state() == State.QUEUED ? job.claimed(Samples.REPLICA, 9, at(2)) : job);
            change(jobs, moved);
        }
    }

    private void change(Map<Long, Job> before, Map<Long, Job> after) {
        write(transaction -> transaction
                .jobs()
                .write(after.keySet().stream()
                        .map(seq -> new Table.Change<>(seq, before.get(seq), after.get(seq)))
                        .toList()));

        assertRows(tables -> tables.jobs().find(after.keySet()).await()).isEqualTo(after);
    }
}
