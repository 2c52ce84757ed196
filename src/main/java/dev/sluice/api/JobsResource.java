package dev.sluice.api;

import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.job.State;
import dev.sluice.queue.Jobs;
import dev.sluice.queue.WorkQueue;
import dev.sluice.queue.request.JobRequest;
import dev.sluice.queue.request.Submissions;
import dev.sluice.queue.view.JobSummary;
import dev.sluice.queue.view.JobView;
import dev.sluice.queue.view.Page;
import dev.sluice.queue.view.StepResult;
import dev.sluice.store.JobFilter;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.ParameterIn;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/v1/jobs")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Jobs")
public class JobsResource {
    private final WorkQueue queue;
    private final Jobs jobs;
    private final Submissions submissions;
    private final Bodies bodies;

    JobsResource(WorkQueue queue, Jobs jobs, Submissions submissions, Bodies bodies) {
        this.queue = queue;
        this.jobs = jobs;
        this.submissions = submissions;
        this.bodies = bodies;
    }

    @POST
    @Needs(Scope.SUBMIT)
    @Operation(operationId = "submitJob", summary = "Submit a job")
    @Parameter(name = "wait", ref = "wait")
    @Parameter(ref = SubmitCall.IDEMPOTENCY_KEY, in = ParameterIn.HEADER)
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = JobRequest.class)))
    @APIResponse(responseCode = "202", description = "The job is stored")
    @APIResponse(responseCode = "200", description = "The job became final within the wait")
    public Uni<RestResponse<JobView>> submit(HttpServerRequest request) {
        SubmitCall call = SubmitCall.of(request);
        return bodies.json(request, body -> queue.submit(submissions.job(body, call.trace()), call.idempotency(body)))
                .chain(stored -> call.answer(stored, jobs));
    }

    @GET
    @Needs(Scope.READ)
    @Operation(operationId = "listJobs", summary = "List jobs, without their inputs and results")
    @Parameter(name = "queue", ref = "queue")
    @Parameter(name = "state", ref = "state")
    @Parameter(name = "type", ref = "type")
    @Parameter(name = "key", ref = "key")
    @Parameter(name = "batch", ref = "batch")
    @Parameter(name = "limit", ref = "limit")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<JobSummary>> list(HttpServerRequest request) {
        Query query = Query.of(request);
        String state = query.text("state");
        JobFilter filter = new JobFilter(
                query.text("queue"),
                state == null ? null : State.of(state),
                query.text("type"),
                query.text("key"),
                query.text("batch"));
        return jobs.list(filter, query.paging());
    }

    @GET
    @Path("{id}")
    @Needs({Scope.READ, Scope.SUBMIT})
    @Operation(operationId = "getJob", summary = "Read a job, or wait until it is final")
    @Parameter(name = "wait", ref = "wait")
    public Uni<JobView> get(String id, HttpServerRequest request) {
        return jobs.get(id, Query.of(request).waitTime());
    }

    @GET
    @Path("{id}/results")
    @Needs({Scope.READ, Scope.WORK})
    @Operation(operationId = "listResults", summary = "List the results of the jobs that a step comes after")
    @Parameter(name = "limit", ref = "limit")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<StepResult>> results(String id, RoutingContext route) {
        return jobs.results(id, Query.of(route.request()).paging(), ClaimsResource.scope(route));
    }

    @POST
    @Path("{id}/cancel")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "cancelJob", summary = "Cancel a job, and stop it if it runs")
    public Uni<JobView> cancel(String id) {
        return jobs.cancel(id);
    }

    @POST
    @Path("{id}/retry")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "retryJob", summary = "Reopen a failed or cancelled job, or run a scheduled one now")
    public Uni<JobView> retry(String id) {
        return jobs.retry(id);
    }
}
