package dev.sluice.schedule;

import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.service.request.Paging;
import dev.sluice.service.view.Page;
import dev.sluice.store.JobFilter;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A schedule without its work, and those of its runs that are still kept.
 *
 * @param runs newest first
 * @param last that of its last firing, unless that made none or it has been deleted
 */
public record ScheduleHistory(
        ScheduleView schedule, Page<Entry> runs, @Nullable Entry last) {

    /** The job or batch that one firing made. */
    public record Entry(
            long seq,
            String id,
            boolean batch,
            State state,
            Instant createdAt,
            @Nullable Instant finishedAt,
            @Nullable String error) {

        static Entry of(Job job) {
            return new Entry(job.seq(), job.id(), false, job.state(), job.createdAt(), job.finishedAt(), job.error());
        }

        static Entry of(Batch batch) {
            long failed = batch.counts().failed();
            return new Entry(
                    batch.seq(),
                    batch.id(),
                    true,
                    batch.state(),
                    batch.createdAt(),
                    batch.finishedAt(),
                    failed == 0 ? null : failed + " of its " + batch.counts().total() + " jobs failed");
        }
    }

    static ScheduleHistory read(Tables tables, StoredSchedule schedule, Paging paging, QueueScope scope) {
        JobFilter itsJobs = JobFilter.ALL.within(scope).with(new JobFilter.Origin(schedule.name(), null, null));
        List<Entry> runs = new ArrayList<>();
        Iterator<Job> jobs = tables.jobs()
                .scan(itsJobs, paging.before(), paging.rowsToFetch())
                .iterator();
        while (runs.size() < paging.rowsToFetch() && jobs.hasNext()) {
            Job job = jobs.next();
            Optional<Entry> batch = batch(tables, job.batch(), schedule, scope);
            runs.add(batch.orElseGet(() -> Entry.of(job)));
            if (batch.isPresent()) {
                // A batch's number is below those of its jobs, so this steps over the rest of them.
                jobs = tables.jobs()
                        .scan(itsJobs, batch.get().seq(), paging.rowsToFetch())
                        .iterator();
            }
        }
        Optional<Entry> last = LastRun.idOf(schedule)
                .flatMap(id -> runs.stream()
                        .filter(run -> run.id().equals(id))
                        .findAny()
                        .or(() -> batch(tables, id, schedule, scope))
                        .or(() -> tables.jobs()
                                .byId(id)
                                .filter(job -> scope.allows(job.spec().queue()))
                                .map(Entry::of)));
        return new ScheduleHistory(
                ScheduleView.summary(schedule), paging.page(runs, Entry::seq, run -> run), last.orElse(null));
    }

    /** A job that stood in for a run by its unique name may be in somebody else's batch. */
    private static Optional<Entry> batch(
            Tables tables, @Nullable String id, StoredSchedule schedule, QueueScope scope) {
        return Optional.ofNullable(id)
                .flatMap(tables.batches()::byId)
                .filter(batch -> schedule.name().equals(batch.schedule()) && scope.allowsAll(batch.queues()))
                .map(Entry::of);
    }
}
