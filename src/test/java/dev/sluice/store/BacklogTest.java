package dev.sluice.store;

import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.in;
import static dev.sluice.job.Samples.spec;
import static dev.sluice.job.Samples.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Lane;
import dev.sluice.job.State;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BacklogTest extends StoreContract {
    private long lastSeq;

    @Test
    void turnsAreTheKeysWithQueuedJobsInOneQueueAndLane() {
        insert(
                queued("b", 0),
                queued("b", -1),
                queued(null, 0),
                queued("a", 0),
                waiting(++lastSeq, spec("q", "scheduled"), at(1)),
                queued("running", 0).claimed(REPLICA, START),
                queued("cancelled", 0).cancelled(START),
                waiting(++lastSeq, spec("other", "other queue"), START),
                waiting(++lastSeq, spec("report", Lane.COMPUTE, "q", "other lane"), START));

        assertThat(turns(JobSpec.KEYLESS, 9)).containsExactly(JobSpec.KEYLESS, "a", "b");
        assertThat(turns(JobSpec.KEYLESS, 2)).containsExactly(JobSpec.KEYLESS, "a");
        assertThat(turns("a", 9)).containsExactly("a", "b");
        assertThat(turns("a\u0001", 9)).containsExactly("b");
        assertThat(turns("c", 9)).isEmpty();
    }

    @Test
    void turnsComeInCodePointOrder() {
        List<String> keys = List.of("B", "a", "a ", AWKWARD, "b", "é", FULLWIDTH, EMOJI, EMOJI + "a");
        insert(keys.stream()
                .sorted(Comparator.reverseOrder())
                .map(key -> queued(key, 0))
                .toArray(Job[]::new));

        assertThat(turns(JobSpec.KEYLESS, 99)).isEqualTo(keys);
        assertThat(turns(FULLWIDTH + '\u0001', 99)).containsExactly(EMOJI, EMOJI + "a");
    }

    @Test
    void headsOfATurnComeByTimeAndThenByAge() {
        Job third = queued(AWKWARD, -1);
        Job first = queued(AWKWARD, -5);
        Job second = queued(AWKWARD, -5);
        insert(second, third, first, queued(AWKWARD, 0), queued(AWKWARD, -9).claimed(REPLICA, START));

        assertThat(heads(3, AWKWARD)).containsExactly(first, second, third);
    }

    @Test
    void headsGivesEachNamedTurnItsShare() {
        Job keyless = queued(null, 0);
        Job a1 = queued("a", 0);
        Job a2 = queued("a", 0);
        insert(
                keyless,
                a1,
                a2,
                queued("a", 0),
                queued("ab", -1),
                waiting(++lastSeq, spec("other", "a"), at(-1)),
                waiting(++lastSeq, spec("report", Lane.COMPUTE, "q", "a"), at(-1)));

        assertThat(heads(2, "a", JobSpec.KEYLESS, "unknown")).containsExactlyInAnyOrder(keyless, a1, a2);
    }

    @Test
    void oldestIsTheEarliestQueuedJobOfAnyLane() {
        Job earliest = waiting(++lastSeq, spec("report", Lane.COMPUTE, "q", "z"), at(-5));
        Job next = queued("a", -1);
        insert(next, earliest, waiting(++lastSeq, spec("other", null), at(-9)));
        assertThat(oldest("q")).contains(earliest);

        update(earliest, earliest.claimed(REPLICA, START));

        assertThat(oldest("q")).contains(next);
        assertThat(oldest("unknown")).isEmpty();
    }

    @Test
    void dueGivesTheScheduledJobsWhoseTimeHasComeEarliestFirst() {
        Job second = waiting(1, spec("q", null), at(20));
        Job first = waiting(2, spec("other", "k"), at(10));
        Job third = waiting(3, spec("q", null), at(20));
        insert(third, second, first, waiting(4, spec("q", null), at(21)), in(State.QUEUED, 5));

        assertThat(due(at(9), 9)).isEmpty();
        assertThat(due(at(20), 9)).containsExactly(first, second, third);
        assertThat(due(at(20), 2)).containsExactly(first, second);
    }

    @Test
    void nextDueFollowsTheEarliestScheduledJob() {
        Job soon = waiting(1, spec("q", null), at(10));
        Job late = waiting(2, spec("q", null), Instant.parse("9999-12-31T23:59:59Z"));
        insert(late, soon);
        assertThat(nextDue()).contains(soon.runAt());

        update(soon, soon.due());
        assertThat(nextDue()).contains(late.runAt());
        assertThat(heads(9, JobSpec.KEYLESS)).containsExactly(soon.due());

        update(late, late.cancelled(START));
        assertThat(nextDue()).isEmpty();
    }

    private Job queued(String key, long runAtMillis) {
        return waiting(++lastSeq, spec("q", key), at(runAtMillis));
    }

    private List<String> turns(String from, int limit) {
        return read(tables -> tables.backlog().turns("q", Lane.WAITING, from, limit));
    }

    private List<Job> heads(int each, String... turns) {
        return read(tables -> tables.backlog().heads("q", Lane.WAITING, List.of(turns), each));
    }

    private Optional<Job> oldest(String queue) {
        return read(tables -> tables.backlog().oldest(queue));
    }

    private List<Job> due(Instant now, int limit) {
        return read(tables -> tables.backlog().due(now, limit));
    }

    private Optional<Instant> nextDue() {
        return read(tables -> tables.backlog().nextDue());
    }
}
