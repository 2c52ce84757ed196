package dev.sluice.store;

import static dev.sluice.job.Samples.PERMANENT_FAILURE;
import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.SUCCESS;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.ended;
import static dev.sluice.job.Samples.id;
import static dev.sluice.job.Samples.in;
import static dev.sluice.job.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Lane;
import dev.sluice.job.Outcome;
import dev.sluice.job.Progress;
import dev.sluice.job.RetryPolicy;
import dev.sluice.job.State;
import dev.sluice.job.Times;
import dev.sluice.job.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class JobTableTest extends StoreContract {
    @Test
    void jobComesBackWithEveryFieldInEveryState() {
        var retry = new RetryPolicy(1000, Duration.ofMillis(1), Times.LONGEST);
        var spec = new JobSpec("report", Lane.COMPUTE, "q", AWKWARD, Times.LONGEST, retry, "http://h/é", "00-ab", 7);
        Job scheduled = in(State.SCHEDULED, 2, spec, id(1), START);
        Job first = scheduled.due().claimed(REPLICA, at(1));
        Job waitingAgain = ended(first, new Outcome.Failed(AWKWARD, false, null, null), at(2));
        Job second = waitingAgain.retried(at(3)).claimed("other", at(4));
        Job underWay = second.progressed(new Progress(0, Long.MAX_VALUE));
        Job failed = ended(underWay, PERMANENT_FAILURE, at(5));
        Job cancelled = failed.retried(at(6)).cancelled(at(7));
        Job succeeded = ended(cancelled.retried(at(8)).claimed(REPLICA, at(9)), SUCCESS, at(10));

        insert(scheduled);
        assertThat(find(scheduled.id())).containsExactly(scheduled);
        Job before = scheduled;
        for (Job next : List.of(scheduled.due(), first, waitingAgain, second, underWay, failed, cancelled, succeeded)) {
            update(before, next);
            assertThat(find(next.id())).containsExactly(next);
            before = next;
        }
    }

    @Test
    void findGivesEachKnownJobOnce() {
        Job first = in(State.QUEUED, 1);
        Job second = in(State.FAILED, 1L << 40);
        insert(first, second, in(State.QUEUED, 3));

        assertThat(find(second.id(), first.id(), first.id(), id(9), "", "no id\0"))
                .containsExactlyInAnyOrder(first, second);
        assertThat(find()).isEmpty();
    }

    @Test
    void idFromAnotherStoreDoesNotNameTheJobWithItsNumber() {
        insert(in(State.QUEUED, 1));

        assertThat(find(Ids.of(1, new SplittableRandom(99)))).isEmpty();
    }

    @Test
    void everyMixOfFiltersIsListedNewestFirstInPages() {
        var random = new SplittableRandom(7);
        List<String> queues = List.of("a", "b");
        List<String> types = List.of("http", "fetch");
        List<String> keys = List.of("k", AWKWARD);
        List<String> batches = List.of(id(1));
        List<Job> newestFirst = new ArrayList<>();
        for (long seq = 100; seq > 1; seq--) {
            Lane lane = any(List.of(Lane.values()), random);
            JobSpec spec = spec(any(types, random), lane, any(queues, random), any(orNone(keys), random));
            newestFirst.add(in(any(State.ALL, random), seq, spec, any(orNone(batches), random), START));
        }
        insert(newestFirst.toArray(Job[]::new));

        for (String queue : orNone(List.of("a", "unknown"))) {
            for (State state : orNone(List.of(State.QUEUED, State.FAILED))) {
                for (String type : orNone(List.of("fetch"))) {
                    for (String key : orNone(keys)) {
                        for (String batch : orNone(batches)) {
                            List<Job> expected = newestFirst.stream()
                                    .filter(job -> allows(queue, job.spec().queue()) && allows(state, job.state()))
                                    .filter(job -> allows(type, job.spec().type()) && allows(batch, job.batch()))
                                    .filter(job -> allows(key, job.spec().key()))
                                    .toList();
                            var filter = new JobFilter(queue, state, type, key, batch);
                            assertThat(inPagesOfSeven(filter)).as("%s", filter).isEqualTo(expected);
                        }
                    }
                }
            }
        }
    }

    @Test
    void changedJobIsListedUnderItsNewStateOnly() {
        Job queued = in(State.QUEUED, 1, spec("q", "k"), null, START);
        Job running = queued.claimed(REPLICA, START);
        insert(queued);
        update(queued, running);

        assertThat(inPagesOfSeven(new JobFilter(null, State.QUEUED, null, null, null)))
                .isEmpty();
        assertThat(inPagesOfSeven(new JobFilter(null, State.RUNNING, null, "k", null)))
                .containsExactly(running);
    }

    @Test
    void finishedBeforeGivesTheOldestOfOneStateOutsideBatches() {
        Job later = succeeded(2, null, at(20));
        Job earlier = succeeded(3, null, at(10));
        Job tied = succeeded(4, null, at(20));
        Job failed = in(State.FAILED, 7, spec("q", null), null, at(1));
        insert(tied, later, earlier, succeeded(5, id(1), at(1)), succeeded(6, null, at(30)), failed);

        assertThat(finishedBefore(State.SUCCEEDED, at(30), 9)).containsExactly(earlier, later, tied);
        assertThat(finishedBefore(State.SUCCEEDED, at(30), 2)).containsExactly(earlier, later);
        assertThat(finishedBefore(State.FAILED, at(30), 9)).containsExactly(failed);

        update(failed, failed.retried(at(2)));
        assertThat(finishedBefore(State.FAILED, at(30), 9)).isEmpty();
    }

    @Test
    void runningJobsAreHeldByTheirReplicaAndAbandonedToTheOthers() {
        Job secondAttempt =
                ended(in(State.RUNNING, 1), new Outcome.Lost(), START).claimed(REPLICA, START);
        Job theirs = in(State.QUEUED, 2).claimed("other", START);
        insert(secondAttempt, theirs, in(State.SUCCEEDED, 3), in(State.QUEUED, 4));

        List<Token> held = read(tables -> tables.jobs().heldBy(REPLICA));
        List<Job> abandoned = read(tables -> tables.jobs().abandoned(REPLICA, START));

        assertThat(held).containsExactly(new Token(secondAttempt.id(), 2));
        assertThat(abandoned).containsExactly(theirs);
    }

    @Test
    void deletedJobIsFoundNoWay() {
        Job alone = in(State.FAILED, 2, spec("q", "k"), null, START);
        Job member = in(State.FAILED, 3, spec("q", "k"), id(1), START);
        Job kept = in(State.FAILED, 4, spec("q", "k"), id(1), START);
        insert(alone, member, kept);

        delete(alone, member);

        assertThat(find(alone.id(), member.id(), kept.id())).containsExactly(kept);
        assertThat(finishedBefore(State.FAILED, at(1), 9)).isEmpty();
        assertThat(List.of(
                        JobFilter.ALL,
                        JobFilter.membersOf(id(1), null),
                        new JobFilter(null, State.FAILED, null, null, null),
                        new JobFilter(null, null, null, "k", null)))
                .allSatisfy(filter -> assertThat(inPagesOfSeven(filter)).containsExactly(kept));
    }

    private List<Job> find(String... ids) {
        return read(tables -> tables.jobs().find(List.of(ids)));
    }

    private List<Job> finishedBefore(State state, Instant cutoff, int limit) {
        return read(tables -> tables.jobs().finishedBefore(state, cutoff, limit));
    }

    private List<Job> inPagesOfSeven(JobFilter filter) {
        return read(tables -> {
            List<Job> all = new ArrayList<>();
            List<Job> page = tables.jobs().list(filter, Long.MAX_VALUE, 7);
            while (page.size() == 7) {
                assertThat(all).doesNotContainAnyElementsOf(page);
                all.addAll(page);
                page = tables.jobs().list(filter, page.get(6).seq(), 7);
            }
            assertThat(page).hasSizeLessThan(7);
            all.addAll(page);
            return all;
        });
    }

    private static Job succeeded(long seq, String batch, Instant end) {
        return in(State.SUCCEEDED, seq, spec("q", null), batch, end);
    }

    private static boolean allows(Object wanted, Object actual) {
        return wanted == null || wanted.equals(actual);
    }

    private static <T> List<T> orNone(List<T> values) {
        List<T> all = new ArrayList<>(values);
        all.add(null);
        return all;
    }

    private static <T> T any(List<T> values, SplittableRandom random) {
        return values.get(random.nextInt(values.size()));
    }
}
