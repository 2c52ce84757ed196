package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;
import static java.util.Objects.requireNonNull;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.dashboard.view.Excerpt;
import dev.sluice.dashboard.view.Pager;
import dev.sluice.dashboard.view.ScheduleRow;
import dev.sluice.job.Limits;
import dev.sluice.job.json.Json;
import dev.sluice.service.request.BatchRequest;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The list of schedules, and a schedule's page. */
@Path("/schedules")
class SchedulePages {
    private static final int FIRINGS_IN_A_LIST = 3;
    private static final int FIRINGS_ON_A_PAGE = 10;

    private final Core core;

    SchedulePages(Core core) {
        this.core = core;
    }

    @GET
    @Needs(Scope.READ)
    public Uni<Response> list(@RestQuery @Nullable String cursor, RoutingContext request) {
        return Answers.page(
                ask(caller -> core.schedules.list(caller, FormFields.paging(cursor), AccessToken.queuesOf(request))),
                page -> Templates.schedules(
                        page.items().stream()
                                .map(schedule -> ScheduleRow.of(schedule, FIRINGS_IN_A_LIST, Instant.now()))
                                .toList(),
                        Pager.of("/schedules", FormFields.text(cursor), page.next())));
    }

    @GET
    @Path("{name}")
    @Needs(Scope.READ)
    public Uni<Response> schedule(@RestPath String name) {
        return Answers.page(
                ask(caller -> core.schedules.get(caller, name)),
                schedule -> Templates.schedule(
                        ScheduleRow.of(schedule, FIRINGS_ON_A_PAGE, Instant.now()),
                        Excerpt.ofJson(
                                Json.write(schedule.batch() == null ? schedule.job() : start(schedule.batch())))));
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
