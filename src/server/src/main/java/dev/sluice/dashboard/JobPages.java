package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.dashboard.view.Filters;
import dev.sluice.dashboard.view.JobDetail;
import dev.sluice.dashboard.view.JobForm;
import dev.sluice.dashboard.view.JobList;
import dev.sluice.dashboard.view.Link;
import dev.sluice.dashboard.view.Viewer;
import dev.sluice.job.Limits;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.service.Jobs;
import dev.sluice.service.request.Paging;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.Page;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The list of jobs, a job's page, and the form that submits one. */
@Path("/jobs")
class JobPages {
    private static final Paging QUEUES_SUGGESTED = Paging.of(null, 100);
    private static final Paging TYPES_OFFERED = Paging.of(null, Paging.MAX_LIMIT);
    private static final Paging WHOLE_LOG = Paging.of(null, Limits.LOG_LINES);

    private final Core core;
    private final Search search;

    JobPages(Core core, Search search) {
        this.core = core;
        this.search = search;
    }

    @GET
    @Needs(Scope.READ)
    public Uni<Response> list(
            @RestQuery @Nullable String id,
            @RestQuery @Nullable String cursor,
            UriInfo address,
            RoutingContext request) {
        Viewer viewer = Viewer.of(request);
        String sought = FormFields.text(id);
        if (sought != null) {
            return search.find(sought, viewer.queues());
        }
        return search.filters(address.getQueryParameters(), viewer.queues())
                .chain(filters -> Uni.createFrom()
                        .deferred(() -> ask(caller ->
                                core.jobs.list(caller, filters.within(viewer.queues()), FormFields.paging(cursor))))
                        .chain(page -> draw(filters, FormFields.text(cursor), page, null, viewer))
                        .onFailure(Search::isMiss)
                        .recoverWithUni(mistake -> drawRefused(filters, (Refusal) mistake, viewer)));
    }

    /** The job is read first, since the page stops asking once that has succeeded and must have all its log by then. */
    @GET
    @Path("{id}")
    @Needs(Scope.READ)
    public Uni<Response> job(
            @RestPath String id,
            @RestQuery @Nullable String step,
            @RestQuery @Nullable String duplicate,
            RoutingContext request) {
        Viewer viewer = Viewer.of(request);
        QueueScope scope = viewer.queues();
        String sought = step == null || step.isEmpty() ? null : step;
        return ask(caller -> core.jobs.get(caller, id, Duration.ZERO))
                .chain(job -> Answers.page(
                        Uni.combine()
                                .all()
                                .unis(
                                        ask(caller -> core.waitReasons.of(caller, List.of(id), scope)),
                                        ask(caller -> core.functions.window(
                                                caller, id, sought, FormFields.ROWS_A_PAGE, scope)),
                                        ask(caller -> core.jobs.logs(caller, id, WHOLE_LOG, scope)),
                                        ask(caller -> core.surroundings.ties(caller, id, scope)))
                                .asTuple(),
                        read -> Templates.job(
                                JobDetail.of(
                                        job,
                                        read.getItem1().get(id),
                                        read.getItem2(),
                                        read.getItem3().items(),
                                        read.getItem4(),
                                        sought,
                                        viewer,
                                        Instant.now()),
                                duplicate,
                                viewer)));
    }

    @GET
    @Path("new")
    @Needs(Scope.SUBMIT)
    public Uni<Response> form() {
        return Answers.page(Uni.createFrom().item(JobForm.blank()), Templates::submit);
    }

    /** The same form with the same text stores one job, however often it is sent. */
    @POST
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Needs(Scope.SUBMIT)
    public Uni<Response> submit(
            @RestForm @Nullable String job, @RestForm @Nullable String once, RoutingContext request) {
        byte[] body = requireNonNullElse(job, "").getBytes(UTF_8);
        QueueScope scope = AccessToken.queuesOf(request);
        return Uni.createFrom()
                .item(() -> core.submissions.job(body, null))
                .runSubscriptionOn(Infrastructure.getDefaultWorkerPool())
                .chain(checked -> ask(caller -> core.jobs.submitTelling(
                                caller, checked, FormFields.once(once, "/jobs", body, scope), scope))
                        .map(sent -> Answers.goTo(pageOf(sent, checked))));
    }

    @POST
    @Path("{id}/cancel")
    @Needs(Scope.OPERATE)
    public Uni<Response> cancel(@RestPath String id, RoutingContext request) {
        return ask(caller -> core.jobs.get(caller, id, Duration.ZERO))
                .chain(before -> ask(caller -> core.jobs.cancel(caller, id, AccessToken.queuesOf(request)))
                        .map(job -> before.summary().state() == State.CANCELLED
                                ? Answers.notice("The job had already been cancelled.")
                                : Answers.done("Cancelled the job.")));
    }

    @POST
    @Path("{id}/retry")
    @Needs(Scope.OPERATE)
    public Uni<Response> retry(@RestPath String id, @RestQuery @Nullable String from, RoutingContext request) {
        QueueScope scope = AccessToken.queuesOf(request);
        return ask(caller -> from == null
                        ? core.jobs.retry(caller, id, scope)
                        : core.jobs.retryFrom(caller, id, from, scope))
                .map(job -> Answers.done(
                        job.summary().state() == State.BLOCKED
                                ? "The job waits again for the steps before it."
                                : "Queued the job."));
    }

    @POST
    @Path("{id}/replay")
    @Needs(Scope.OPERATE)
    public Uni<Response> replay(@RestPath String id, RoutingContext request) {
        return ask(caller -> core.jobs.replay(caller, id, AccessToken.queuesOf(request)))
                .map(copy -> Answers.goTo("/jobs/" + copy.summary().id()));
    }

    @POST
    @Path("{id}/delete")
    @Needs(Scope.OPERATE)
    public Uni<Response> delete(@RestPath String id, RoutingContext request) {
        return ask(caller -> core.jobs.delete(caller, id, AccessToken.queuesOf(request)))
                .map(deleted -> Answers.goTo("/jobs"));
    }

    private static String pageOf(Jobs.Submitted sent, NewJob asked) {
        Link page = Link.to("/jobs/" + sent.job().summary().id());
        return sent.isNew() || asked.spec().options().unique() == null
                ? page.href()
                : page.with("duplicate", asked.replaces() ? "replaced" : "kept").href();
    }

    /** The form stays as it was typed, so that the mistake can be mended. */
    private Uni<Response> drawRefused(Filters filters, Refusal mistake, Viewer viewer) {
        return draw(
                        filters,
                        null,
                        new Page<>(List.of(), null),
                        mistake.shownTo(viewer.queues()).getMessage(),
                        viewer)
                .map(page -> Response.fromResponse(page)
                        .status(mistake.reason().status)
                        .build());
    }

    private Uni<Response> draw(
            Filters filters, @Nullable String cursor, Page<JobSummary> page, @Nullable String refusal, Viewer viewer) {
        QueueScope scope = viewer.queues();
        List<String> ids = page.items().stream().map(JobSummary::id).toList();
        return Answers.page(
                Uni.combine()
                        .all()
                        .unis(
                                ask(caller -> core.waitReasons.of(caller, ids, scope)),
                                ask(caller -> core.surroundings.urls(caller, ids)),
                                ask(caller -> core.queues.list(caller, QUEUES_SUGGESTED, scope)),
                                ask(caller -> core.types.list(caller, TYPES_OFFERED)))
                        .asTuple(),
                read -> Templates.jobs(
                        JobList.of(
                                filters,
                                cursor,
                                page,
                                read.getItem1(),
                                read.getItem2(),
                                read.getItem3().items(),
                                read.getItem4().items(),
                                refusal,
                                Instant.now()),
                        viewer));
    }
}
