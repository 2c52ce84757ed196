package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;
import static java.util.Objects.requireNonNull;

import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.dashboard.view.Excerpt;
import dev.sluice.dashboard.view.Pager;
import dev.sluice.dashboard.view.ScheduleRow;
import dev.sluice.dashboard.view.Viewer;
import dev.sluice.job.Limits;
import dev.sluice.job.json.Json;
import dev.sluice.schedule.ScheduleView;
import dev.sluice.service.request.BatchRequest;
import dev.sluice.service.request.Paging;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The list of schedules, and a schedule's page. */
@Path("/schedules")
class SchedulePages {
    private static final int FIRINGS_IN_A_LIST = 3;
    private static final int FIRINGS_ON_A_PAGE = 10;
    private static final Paging RUNS_IN_A_LIST = Paging.of(null, 3);
    private static final int RUNS_ON_A_PAGE = 20;

    private final Core core;

    SchedulePages(Core core) {
        this.core = core;
    }

    @GET
    @Needs(Scope.READ)
    public Uni<Response> list(@RestQuery @Nullable String cursor, RoutingContext request) {
        Viewer viewer = Viewer.of(request);
        return ask(caller -> core.schedules.list(caller, FormFields.paging(cursor), viewer.queues()))
                .chain(page -> Answers.page(
                        ask(caller -> core.schedules.histories(
                                caller,
                                page.items().stream().map(ScheduleView::name).toList(),
                                RUNS_IN_A_LIST,
                                viewer.queues())),
                        histories -> Templates.schedules(
                                histories.stream()
                                        .map(history -> ScheduleRow.of(history, FIRINGS_IN_A_LIST, Instant.now()))
                                        .toList(),
                                Pager.of("/schedules", FormFields.text(cursor), page.next()),
                                viewer)));
    }

    @GET
    @Path("{name}")
    @Needs(Scope.READ)
    public Uni<Response> schedule(@RestPath String name, @RestQuery @Nullable String cursor, RoutingContext request) {
        Viewer viewer = Viewer.of(request);
        Paging runs = Paging.of(FormFields.text(cursor), RUNS_ON_A_PAGE);
        // Its work can be 16 MiB, which is too much to read at each update. The open page keeps what it has.
        Uni<Optional<ScheduleView>> whole = request.request().getHeader("HX-Request") == null
                ? ask(caller -> core.schedules.get(caller, name)).map(Optional::of)
                : Uni.createFrom().item(Optional.empty());
        return ask(caller -> core.schedules.history(caller, name, runs, viewer.queues()))
                .chain(history -> Answers.page(
                        whole,
                        schedule -> Templates.schedule(
                                ScheduleRow.of(history, FIRINGS_ON_A_PAGE, Instant.now()),
                                schedule.map(SchedulePages::work).orElse(null),
                                Pager.of(
                                        "/schedules/" + name,
                                        FormFields.text(cursor),
                                        history.runs().next()),
                                viewer)));
    }

    @POST
    @Path("{name}/pause")
    @Needs(Scope.OPERATE)
    public Uni<Response> pause(@RestPath String name) {
        return ask(caller -> core.schedules.setPaused(caller, name, true))
                .map(schedule -> Answers.done("Paused " + name + "."));
    }

    @POST
    @Path("{name}/resume")
    @Needs(Scope.OPERATE)
    public Uni<Response> resume(@RestPath String name) {
        return ask(caller -> core.schedules.setPaused(caller, name, false))
                .map(schedule -> Answers.done("Resumed " + name + "."));
    }

    @POST
    @Path("{name}/run")
    @Needs(Scope.OPERATE)
    public Uni<Response> run(@RestPath String name) {
        return ask(caller -> core.schedules.run(caller, name))
                .map(firing -> Answers.done("Submitted the work of " + name + "."));
    }

    private static Excerpt work(ScheduleView schedule) {
        return Excerpt.ofJson(Json.write(schedule.batch() == null ? schedule.job() : start(schedule.batch())));
    }

    /** More of it than an excerpt shows, and far less than it can be. */
    private static BatchRequest start(BatchRequest batch) {
        AtomicLong bytes = new AtomicLong();
        return new BatchRequest(
                requireNonNull(batch.jobs()).stream()
                        .takeWhile(job -> bytes.getAndAdd(requireNonNull(job).bytes().length) < Limits.JOB_BYTES)
                        .toList(),
                batch.callback());
    }
}
