package dev.sluice.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.state.Commit;
import dev.sluice.job.Limits;
import dev.sluice.job.Names;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.Reader;
import dev.sluice.service.request.Paging;
import dev.sluice.service.request.Submissions;
import dev.sluice.service.view.Page;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** What can be done with schedules.  */
public final class Schedules {
    public static final String DEFAULT_ZONE = "UTC";

    private final Reader reader;
    private final Engine engine;
    private final Submissions submissions;

    public Schedules(Reader reader, Engine engine, Submissions submissions) {
        this.reader = reader;
        this.engine = engine;
        this.submissions = submissions;
    }

    /** Those whose work lies wholly within the scope. */
    public CompletableFuture<Page<ScheduleView>> list(Caller caller, Paging paging, QueueScope scope) {
        return reader.answer(
                caller,
                List.of("schedules", paging, scope),
                tables -> paging.page(
                        paging.fetch(
                                tables.schedules()::list,
                                StoredSchedule::seq,
                                row -> scope.isAll()
                                        || WholeSchedule.find(tables, row.name())
                                                .filter(whole -> scope.allowsAll(whole.queues()))
                                                .isPresent()),
                        StoredSchedule::seq,
                        ScheduleView::summary));
    }

    /** Those of these schedules that there are, each with a page of its runs. It does not read their work, which can be large. */
    public CompletableFuture<List<ScheduleHistory>> histories(
            Caller caller, List<String> names, Paging runs, QueueScope scope) {
        return reader.read(
                caller,
                tables -> tables.schedules()
                        .scan(names.stream().filter(Names::isName))
                        .map(schedule -> ScheduleHistory.read(tables, schedule, runs, scope))
                        .toList());
    }

    public CompletableFuture<ScheduleHistory> history(Caller caller, String name, Paging runs, QueueScope scope) {
        return histories(caller, List.of(name), runs, scope)
                .thenApply(found -> found.stream().findAny().orElseThrow(() -> WholeSchedule.unknown(name)));
    }

    /** Refuses a schedule with work outside the scope. One that is not there is left to the call that follows. */
    public CompletableFuture<Void> check(Caller caller, String name, QueueScope scope) {
        return reader.largeAnswer(
                        caller,
                        List.of("check", name),
                        tables -> WholeSchedule.find(tables, name).map(WholeSchedule::queues),
                        queues -> 0)
                .thenAccept(queues -> queues.orElse(List.of()).forEach(scope::check));
    }

    public CompletableFuture<ScheduleView> get(Caller caller, String name) {
        return reader.largeAnswer(
                caller, List.of("schedule", name), tables -> whole(tables, name).view(), Json::size);
    }

    /** Creates or replaces a schedule. A firing that it has missed is dropped. Not for an event loop. */
    public CompletableFuture<ScheduleView> put(Caller caller, String name, ScheduleRequest request, QueueScope scope) {
        return save(caller, name, request, scope, false);
    }

    /** As a put, but with its times unchanged it keeps its next firing, which may have fallen due during a restart. */
    public CompletableFuture<ScheduleView> declare(Caller caller, String name, ScheduleRequest request) {
        return save(caller, name, request, QueueScope.ALL, true);
    }

    public CompletableFuture<ScheduleView> setPaused(Caller caller, String name, boolean paused) {
        return edit(caller, name, commit -> {
            StoredSchedule schedule = WholeSchedule.row(commit, name);
            if (paused != schedule.isPaused()) {
                schedule = paused ? schedule.withNextRun(null) : Firings.advanced(schedule, commit.now());
                commit.rows.schedules.put(name, schedule);
            }
            return ScheduleView.summary(schedule);
        });
    }

    public CompletableFuture<Void> delete(Caller caller, String name) {
        return edit(caller, name, commit -> {
                    StoredSchedule schedule = WholeSchedule.row(commit, name);
                    commit.rows.schedules.put(name, null);
                    commit.rows.scheduledWork.put(name, null);
                    return schedule;
                })
                .thenAccept(done -> {});
    }

    /** Submits the work now, admitted like any submit, even if the schedule is paused. Its next firing stays. */
    public CompletableFuture<Firing> run(Caller caller, String name) {
        return reader.largeAnswer(
                        caller,
                        List.of("run", name),
                        tables -> whole(tables, name),
                        whole -> whole.work().bytes().length)

                // The work can be large, and the caller may be an event loop.
                .thenApplyAsync(whole -> new Fire(whole.schedule(), whole.readWork(submissions), true))
                .thenCompose(fire -> engine.run(caller, fire))
                .thenApply(fired -> requireNonNull(fired.firing()));
    }

    private static WholeSchedule whole(Tables tables, String name) {
        return WholeSchedule.find(tables, name).orElseThrow(() -> WholeSchedule.unknown(name));
    }

    private CompletableFuture<ScheduleView> save(
            Caller caller, String name, ScheduleRequest request, QueueScope scope, boolean keepsNextFiring) {
        Names.name("a schedule's name", name);
        String expression = Refusal.required("cron", request.cron());
        String zone = requireNonNullElse(request.zone(), DEFAULT_ZONE);
        Cron cron = Cron.parse(expression, zone);
        byte[] work = request.work();
        boolean isBatch = request.batch() != null;
        ScheduledWork checked = ScheduledWork.read(submissions, isBatch, work);
        checked.batch().jobs().forEach(job -> scope.check(job.spec().queue()));
        return edit(caller, name, commit -> {
                    commit.lock(checked.locks());
                    commit.room.checkCanEverFit(checked.demand(commit));
                    Optional<StoredSchedule> old = Optional.ofNullable(commit.rows.schedules.get(name));
                    if (old.isEmpty() && commit.flushed().schedules().size() >= Limits.SCHEDULES) {
                        throw Refusal.tooLarge("there may be " + Limits.SCHEDULES
                                + " schedules; let one submit a batch, or a job that spawns the rest");
                    }
                    boolean paused = requireNonNullElse(
                            request.paused(),
                            old.filter(StoredSchedule::isPaused).isPresent());
                    Instant next = old.filter(same -> keepsNextFiring
                                    && same.cron().equals(expression)
                                    && same.zone().equals(zone))
                            .map(StoredSchedule::nextRunAt)
                            .orElseGet(() -> cron.next(commit.now()));
                    StoredSchedule schedule = new StoredSchedule(
                            old.map(StoredSchedule::seq).orElseGet(commit::nextSeq),
                            name,
                            expression,
                            zone,
                            isBatch,
                            paused ? null : next,
                            old.map(StoredSchedule::last).orElse(null),
                            old.map(StoredSchedule::tally).orElse(StoredSchedule.Tally.NONE));
                    commit.rows.schedules.put(name, schedule);
                    commit.rows.scheduledWork.put(name, new RawJson(work));
                    return new WholeSchedule(schedule, new RawJson(work));
                })
                .thenApply(WholeSchedule::view);
    }

    private <T> CompletableFuture<T> edit(Caller caller, String name, Function<Commit, T> edit) {
        return engine.run(caller, new EditSchedules<>(List.of(name), edit));
    }
}
