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
import dev.sluice.dashboard.view.Viewer;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.queue.WorkQueue;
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

    private final Core core;
    private final WorkQueue workQueue;
    private final Search search;

    JobPages(Core core, WorkQueue workQueue, Search search) {
        this.core = core;
        this.workQueue = workQueue;
        this.search = search;
    }

    @GET
    @Needs(Scope.READ)
    public Uni<Response> list(
            @RestQuery @Nullable String id,
            @RestQuery @Nullable String cursor,
            UriInfo address,
            RoutingContext request) {
        QueueScope scope = AccessToken.queuesOf(request);
        String sought = FormFields.text(id);
        if (sought != null) {
            return search.pageOf(sought, scope).map(Answers::seeOther);
        }
        return search.filters(address.getQueryParameters(), scope)
                .chain(filters -> ask(caller ->
                                core.jobs.list(caller, filters.within(scope), FormFields.paging(cursor)))
                        .chain(page -> draw(filters, FormFields.text(cursor), page, scope)));
    }

    @GET
    @Path("{id}")
    @Needs(Scope.READ)
    public Uni<Response> job(@RestPath String id, @RestQuery @Nullable String step, RoutingContext request) {
        Viewer viewer = Viewer.of(AccessToken.of(request));
        String sought = step == null || step.isEmpty() ? null : step;
        return Answers.page(
                Uni.combine()
                        .all()
                        .unis(
                                ask(caller -> core.jobs.get(caller, id, Duration.ZERO)),
                                ask(caller -> core.waitReasons.of(caller, List.of(id), viewer.queues())),
                                ask(caller -> core.functions.window(
                                        caller, id, sought, FormFields.ROWS_A_PAGE, viewer.queues())))
                        .asTuple(),
                read -> Templates.job(JobDetail.of(
                        read.getItem1(), read.getItem2().get(id), read.getItem3(), sought, viewer, Instant.now())));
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
        return Uni.createFrom()
                .item(() -> core.submissions.job(body, null))
                .runSubscriptionOn(Infrastructure.getDefaultWorkerPool())
                .chain(checked -> workQueue.submit(
                        checked,
                        FormFields.once(once, "/jobs", body, AccessToken.queuesOf(request)),
                        AccessToken.queuesOf(request)))
                .map(stored -> Answers.goTo("/jobs/" + stored.summary().id()));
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
    @Path("{id}/delete")
    @Needs(Scope.OPERATE)
    public Uni<Response> delete(@RestPath String id, RoutingContext request) {
        return ask(caller -> core.jobs.delete(caller, id, AccessToken.queuesOf(request)))
                .map(deleted -> Answers.goTo("/jobs"));
    }

    private Uni<Response> draw(Filters filters, @Nullable String cursor, Page<JobSummary> page, QueueScope scope) {
        List<String> ids = page.items().stream().map(JobSummary::id).toList();
        return Answers.page(
                Uni.combine()
                        .all()
                        .unis(
                                ask(caller -> core.waitReasons.of(caller, ids, scope)),
                                ask(caller -> core.queues.list(caller, QUEUES_SUGGESTED, scope)),
                                ask(caller -> core.types.list(caller, TYPES_OFFERED)))
                        .asTuple(),
                read -> Templates.jobs(JobList.of(
                        filters,
                        cursor,
                        page,
                        read.getItem1(),
                        read.getItem2().items(),
                        read.getItem3().items(),
                        Instant.now())));
    }
}
