package dev.sluice.store.memory;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.State;
import dev.sluice.store.Finished;
import dev.sluice.store.JobFilter;
import dev.sluice.store.JobTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class MemoryJobs extends MemoryTable<Long, Job> implements JobTable {
    // What the heap spends on a job's records and index entries, and on each label or edge.
    private static final int JOB_BYTES = 800;

    private static final int ENTRY_BYTES = 150;
    private static final List<State> RETRYING = List.of(State.SCHEDULED, State.QUEUED, State.RUNNING);

    final Index<Job> byLine = add(Index.of(
            job -> job.state() == State.QUEUED,
            job -> List.of(
                    job.spec().queue(),
                    job.spec().keyOrNone(),
                    job.spec().type(),
                    job.spec().options().priority(),
                    job.runAt(),
                    job.seq())));
    final Index<Job> byWait = add(Index.of(
            job -> job.state() == State.QUEUED, job -> List.of(job.spec().queue(), job.runAt(), job.seq())));
    final Index<Job> byWake =
            add(Index.of(job -> job.wakeAt() != null, job -> List.of(requireNonNull(job.wakeAt()), job.seq())));
    final Index<Job> byKey = add(Index.of(
            job -> job.spec().key() != null && !job.state().isFinal(),
            job -> List.of(job.spec().queue(), job.spec().keyOrNone(), job.state(), job.seq())));
    final Index<Job> byUnique = add(Index.of(
            job -> job.spec().options().unique() != null && job.state() != State.SUCCEEDED,
            job -> List.of(
                    job.spec().queue(),
                    requireNonNull(job.spec().options().unique()),
                    job.state().isFinal(),
                    job.seq())));

    private final Index<Job> byState = add(Index.of(job -> true, job -> List.of(job.state(), job.seq())));
    private final Index<Job> byRetry = add(Index.of(
            job -> job.error() != null && RETRYING.contains(job.state()),
            job -> List.of(job.spec().queue(), job.seq())));
    private final Index<Job> byFailure = add(Index.of(
            job -> job.state() == State.FAILED,
            job -> List.of(job.spec().queue(), requireNonNull(job.finishedAt()), job.seq())));
    private final Index<Job> byBatch =
            add(Index.of(job -> job.batch() != null, job -> List.of(requireNonNull(job.batch()), job.seq())));
    private final Index<Job> byFinish = add(Index.of(
            job -> job.finishedAt() != null
                    && job.batch() == null
                    && job.parents().joiners().isEmpty(),
            job -> List.of(job.spec().queue(), job.state(), requireNonNull(job.finishedAt()), job.seq())));
    private final Index<Job> byLabel = add(Index.ofEach(job -> JobFilter.indexed(job).stream()
            .map(label -> List.<Object>of(label.getKey(), label.getValue(), job.seq()))
            .toList()));

    MemoryJobs(Journal journal) {
        super(journal, MemoryJobs::weight);
    }

    @Override
    public List<Long> newest(JobFilter filter, long before, int limit) {
        return ranges(filter, before).stream()
                .flatMap(range -> range.filter(filter::matches).limit(limit))
                .map(Job::seq)
                .sorted(Comparator.reverseOrder())
                .limit(limit)
                .toList();
    }

    @Override
    public List<String> labelNames(String value, int among) {
        return byLabel.firstParts()
                .limit(among)
                .filter(name -> !byLabel.range(name, value).isEmpty())
                .map(String.class::cast)
                .toList();
    }

    @Override
    public List<Finished> finishedBefore(State state, Map<String, Instant> cutoffs, int each) {
        List<Finished> found = new ArrayList<>();
        cutoffs.forEach((queue, cutoff) -> byFinish.stream(queue, state)
                .limit(each)
                .map(job -> new Finished(job.seq(), queue, requireNonNull(job.finishedAt())))
                .takeWhile(job -> job.at().isBefore(cutoff))
                .forEach(found::add));
        return found;
    }

    @Override
    public List<Finished> finishedAfter(State state, Map<String, Instant> cutoffs, int each) {
        List<Finished> found = new ArrayList<>();
        cutoffs.forEach((queue, cutoff) -> byFinish.backwards(queue, state)
                .limit(each)
                .map(job -> new Finished(job.seq(), queue, requireNonNull(job.finishedAt())))
                .takeWhile(job -> job.at().isAfter(cutoff))
                .forEach(found::add));
        return found;
    }

    @Override
    public List<Job> abandoned(String replica, Instant now, int limit) {
        return byState.stream(State.RUNNING)
                .filter(job -> job.lease() == null
                        && !requireNonNull(job.owner()).name().equals(replica))
                .limit(limit)
                .toList();
    }

    @Override
    public List<Finished> lastFailed(List<String> queues, int each) {
        return queues.stream()
                .flatMap(queue -> byFailure.backwards(queue).limit(each))
                .map(job -> new Finished(job.seq(), job.spec().queue(), requireNonNull(job.finishedAt())))
                .toList();
    }

    @Override
    public Map<String, Counts> retryingByQueue() {
        return byRetry.stream()
                .collect(Collectors.toMap(
                        job -> job.spec().queue(), job -> Counts.NONE.plus(job.state(), 1), Counts::plus));
    }

    @Override
    public List<Long> retrying(String queue, long before, int limit) {
        return byRetry.downFrom(before, queue).limit(limit).map(Job::seq).toList();
    }

    @Override
    public List<Running> runningByWorker() {
        return byState.stream(State.RUNNING)
                .filter(job -> job.lease() != null)
                .collect(Collectors.groupingBy(
                        job -> Map.entry(
                                requireNonNull(job.owner()).name(), job.spec().queue()),
                        Collectors.counting()))
                .entrySet()
                .stream()
                .map(each -> new Running(each.getKey().getKey(), each.getKey().getValue(), each.getValue()))
                .toList();
    }

    private List<Stream<Job>> ranges(JobFilter filter, long before) {
        if (!filter.indexed().isEmpty()) {
            Map.Entry<String, String> label = filter.indexed().get(0);
            return List.of(byLabel.downFrom(before, label.getKey(), label.getValue()));
        }
        return filter.batch() != null
                ? List.of(byBatch.downFrom(before, filter.batch()))
                : filter.states().stream()
                        .map(state -> byState.downFrom(before, state))
                        .toList();
    }

    private static long weight(Job job) {
        JobOptions options = job.spec().options();
        return JOB_BYTES
                + job.spec().keyOrNone().length()
                + job.bytes()
                + (long) ENTRY_BYTES
                        * (JobFilter.indexed(job).size() + options.next().size());
    }
}
