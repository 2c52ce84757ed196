package dev.sluice.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Names;
import dev.sluice.job.Refusal;
import dev.sluice.queue.Entry;
import dev.sluice.queue.WorkQueue;
import dev.sluice.queue.ledger.Demand;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.Reader;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.queue.request.Paging;
import dev.sluice.queue.request.Submissions;
import dev.sluice.queue.view.Page;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.Optional;

/** What can be done with schedules. Their work can be large, so it is parsed on the worker pool. */
@Singleton
public class Schedules {
    public static final String DEFAULT_ZONE = "UTC";

    private final Reader reader;
    private final Writer writer;
    private final WorkQueue queue;
    private final Submissions submissions;

    Schedules(Reader reader, Writer writer, WorkQueue queue, Submissions submissions) {
        this.reader = reader;
        this.writer = writer;
        this.queue = queue;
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
        return writer.change(ledger -> {
            StoredSchedule schedule = WholeSchedule.row(ledger.tables(), name);
            if (paused != schedule.isPaused()) {
                schedule = paused ? schedule.withNextRun(null) : Firings.advanced(schedule, ledger.now());
                ledger.tables().schedules().update(schedule);
            }
            return ScheduleView.summary(schedule);
        });
    }

    public Uni<Void> delete(String name) {
        return writer.change(ledger -> {
                    StoredSchedule schedule = WholeSchedule.row(ledger.tables(), name);
                    ledger.tables().schedules().delete(name);
                    return schedule;
                })
                .replaceWithVoid();
    }

    /** Submits the work now, admitted like any submit, even if the schedule is paused. Its next firing stays. */
    public Uni<Firing> run(String name) {
        return read(name).chain(whole -> queue.admit(new RunNow(name, whole.readWork(submissions))));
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
        Demand demand = ScheduledWork.read(submissions, isBatch, work).demand();
        return writer.change(ledger -> {
            ledger.room().checkCanEverFit(demand);
            Optional<StoredSchedule> old = ledger.tables().schedules().find(name);
            boolean paused = requireNonNullElse(
                    request.paused(), old.filter(StoredSchedule::isPaused).isPresent());
            StoredSchedule schedule = new StoredSchedule(
                    old.map(StoredSchedule::seq).orElseGet(ledger::nextSeq),
                    name,
                    expression,
                    zone,
                    isBatch,
                    paused ? null : cron.next(ledger.now()),
                    old.map(StoredSchedule::last).orElse(null));
            ledger.tables().schedules().save(schedule, work);
            return new WholeSchedule(schedule, work);
        });
    }

    private record RunNow(String name, ScheduledWork work) implements Entry<Firing> {
        @Override
        public Demand demand() {
            return work.demand();
        }

        @Override
        public Optional<Firing> withoutRoom(Ledger ledger) {
            return Optional.empty();
        }

        @Override
        public Firing enter(Ledger ledger) {
            StoredSchedule fired = work.fire(ledger, WholeSchedule.row(ledger.tables(), name));
            ledger.tables().schedules().update(fired);
            return Objects.requireNonNull(fired.last());
        }
    }
}
