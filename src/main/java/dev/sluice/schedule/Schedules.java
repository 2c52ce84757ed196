package dev.sluice.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Names;
import dev.sluice.job.Refusal;
import dev.sluice.queue.Commands;
import dev.sluice.queue.Reader;
import dev.sluice.queue.request.Paging;
import dev.sluice.queue.request.Submissions;
import dev.sluice.queue.view.Page;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Function;

/** What can be done with schedules. Their work can be large, so it is parsed on the worker pool. */
@Singleton
public class Schedules {
    public static final String DEFAULT_ZONE = "UTC";

    private final Reader reader;
    private final Commands commands;
    private final Submissions submissions;

    Schedules(Reader reader, Commands commands, Submissions submissions) {
        this.reader = reader;
        this.commands = commands;
        this.submissions = submissions;
    }

    public Uni<Page<ScheduleView>> list(Paging paging) {
        return reader.read(tables -> tables.schedules().list(paging.before(), paging.rowsToFetch()))
                .map(rows -> paging.page(rows, StoredSchedule::seq, ScheduleView::summary));
    }

    public Uni<ScheduleView> get(String name) {
        return read(name).map(WholeSchedule::view);
    }

    /** Creates or replaces a schedule. A firing that it has missed is dropped. Not for an event loop. */
    public Uni<ScheduleView> put(String name, ScheduleRequest request) {
        return save(Names.name("a schedule's name", name), request).map(WholeSchedule::view);
    }

    public Uni<ScheduleView> setPaused(String name, boolean paused) {
        return edit(commit -> {
            StoredSchedule schedule = WholeSchedule.row(commit.stored(), name);
            if (paused != schedule.isPaused()) {
                schedule = paused ? schedule.withNextRun(null) : Firings.advanced(schedule, commit.now());
                commit.stored().schedules().update(schedule);
            }
            return ScheduleView.summary(schedule);
        });
    }

    public Uni<Void> delete(String name) {
        return edit(commit -> {
                    StoredSchedule schedule = WholeSchedule.row(commit.stored(), name);
                    commit.stored().schedules().delete(name);
                    return schedule;
                })
                .replaceWithVoid();
    }

    /** Submits the work now, admitted like any submit, even if the schedule is paused. Its next firing stays. */
    public Uni<Firing> run(String name) {
        return read(name)
                .map(whole -> whole.readWork(submissions))
                .chain(work -> commands.run(new Fire<>(work, commit -> {
                    StoredSchedule schedule = WholeSchedule.row(commit.stored(), name);
                    Firing firing = work.fire(commit);
                    commit.stored().schedules().update(schedule.withLast(firing));
                    return firing;
                })));
    }

    Uni<WholeSchedule> read(String name) {
        return reader.read(tables -> WholeSchedule.read(tables, name)).emitOn(Infrastructure.getDefaultWorkerPool());
    }

    private Uni<WholeSchedule> save(String name, ScheduleRequest request) {
        String expression = Refusal.required("cron", request.cron());
        String zone = requireNonNullElse(request.zone(), DEFAULT_ZONE);
        Cron cron = Cron.parse(expression, zone);
        byte[] work = request.work();
        boolean isBatch = request.batch() != null;
        ScheduledWork checked = ScheduledWork.read(submissions, isBatch, work);
        return edit(commit -> {
            commit.lock(checked.locks());
            commit.room().checkCanEverFit(checked.demand(commit));
            Optional<StoredSchedule> old = commit.stored().schedules().find(name);
            boolean paused = requireNonNullElse(
                    request.paused(), old.filter(StoredSchedule::isPaused).isPresent());
            StoredSchedule schedule = new StoredSchedule(
                    old.map(StoredSchedule::seq).orElseGet(commit::nextSeq),
                    name,
                    expression,
                    zone,
                    isBatch,
                    paused ? null : cron.next(commit.now()),
                    old.map(StoredSchedule::last).orElse(null));
            commit.stored().schedules().save(schedule, work);
            return new WholeSchedule(schedule, work);
        });
    }

    private <T> Uni<T> edit(Function<Commit, T> edit) {
        return commands.run(new EditSchedules<>(edit));
    }
}
