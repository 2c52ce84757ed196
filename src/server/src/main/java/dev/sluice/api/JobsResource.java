package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;
import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.job.Limits;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.StepResult;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.queue.WorkQueue;
import dev.sluice.service.Jobs;
import dev.sluice.service.request.JobRequest;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.JobView;
import dev.sluice.service.view.LogView;
import dev.sluice.service.view.Page;
import dev.sluice.service.view.StepView;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.ParameterIn;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/v1/jobs")
@Produces(APPLICATION_JSON)
@Tag(name = "Jobs")
public class JobsResource {
    /**
     * The body of a retry by hand.
     *
     * @param from the first step of a durable function that is to run again
     * @param input a JSON merge patch of the job's input
     */
    @RegisterForReflection
    record RetryByHand(
            @Nullable String from,
            @Schema(implementation = Object.class) @Nullable RawJson input) {}

    private final WorkQueue queue;
    private final Core core;
    private final Bodies bodies;

    JobsResource(WorkQueue queue, Core core, Bodies bodies) {
        this.queue = queue;
        this.core = core;
        this.bodies = bodies;
    }

    @POST
    @Needs(Scope.SUBMIT)
    @Operation(operationId = "submitJob", summary = "Submit a job")
    @Parameter(name = "wait", ref = "wait")
    @Parameter(ref = SubmitCall.IDEMPOTENCY_KEY, in = ParameterIn.HEADER)
    @RequestBody(content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = JobRequest.class)))
    @APIResponse(responseCode = "202", description = "The job is stored")
    @APIResponse(responseCode = "200", description = "The job became final within the wait")
    public Uni<RestResponse<JobView>> submit(RoutingContext route) {
        SubmitCall call = SubmitCall.of(route);
        return bodies.json(route.request(), body -> {
                    NewJob job = core.submissions.job(body, call.trace());
                    call.checkMayWait(body.length);
                    return queue.submit(job, call.idempotency(body), call.scope());
                })
                .chain(stored -> call.answer(stored, core));
    }

    @POST
    @Path("reservations")
    @Needs(Scope.SUBMIT)
    @Operation(operationId = "reserveJob", summary = "Check a job, and learn the id that its submit will give it")
    @Parameter(ref = SubmitCall.IDEMPOTENCY_KEY, in = ParameterIn.HEADER)
    @RequestBody(content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = JobRequest.class)))
    public Uni<Jobs.Reservation> reserve(RoutingContext route) {
        SubmitCall call = SubmitCall.of(route);
        return bodies.json(route.request(), body -> {
            NewJob job = core.submissions.job(body, null);
            IdempotencyKey key = Refusal.required("the header " + SubmitCall.IDEMPOTENCY_KEY, call.idempotency(body));
            return ask(caller -> core.jobs.reserve(caller, job, key, call.scope()));
        });
    }

    @GET
    @Needs(Scope.READ)
    @Operation(operationId = "listJobs", summary = "List jobs, without their inputs and results")
    @Parameter(name = "queue", ref = "queue")
    @Parameter(name = "state", ref = "state")
    @Parameter(name = "type", ref = "type")
    @Parameter(name = "key", ref = "key")
    @Parameter(name = "batch", ref = "batch")
    @Parameter(name = "label", ref = "label")
    @Parameter(name = "from", ref = "createdFrom")
    @Parameter(name = "to", ref = "createdTo")
    @Parameter(name = "error", ref = "error")
    @Parameter(name = "schedule", ref = "schedule")
    @Parameter(name = "parent", ref = "parent")
    @Parameter(name = "unique", ref = "unique")
    @Parameter(name = "limit", ref = "limit")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<JobSummary>> list(RoutingContext route) {
        Query query = Query.of(route.request());
        return ask(caller -> FilterRequest.of(query)
                .parsed(caller, core.reader)
                .thenCompose(
                        filter -> core.jobs.list(caller, filter.within(AccessToken.queuesOf(route)), query.paging())));
    }

    @GET
    @Path("{id}")
    @Needs({Scope.READ, Scope.SUBMIT})
    @Operation(operationId = "getJob", summary = "Read a job, or wait until it is final")
    @Parameter(name = "wait", ref = "wait")
    public Uni<JobView> get(String id, HttpServerRequest request) {
        return ask(caller -> core.jobs.get(caller, id, Query.of(request).waitTime()));
    }

    @GET
    @Path("{id}/results")
    @Needs({Scope.READ, Scope.WORK})
    @Operation(operationId = "listResults", summary = "List the results of the jobs that a step comes after")
    @Parameter(name = "limit", ref = "limit")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<StepResult>> results(String id, RoutingContext route) {
        return ask(caller ->
                core.jobs.results(caller, id, Query.of(route.request()).paging(), AccessToken.queuesOf(route)));
    }

    @GET
    @Path("{id}/steps")
    @Needs({Scope.READ, Scope.WORK})
    @Operation(operationId = "listSteps", summary = "List the steps of a durable function, oldest first")
    @Parameter(name = "limit", ref = "limit")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<StepView>> steps(String id, RoutingContext route) {
        return ask(caller ->
                core.functions.steps(caller, id, Query.of(route.request()).paging(), AccessToken.queuesOf(route)));
    }

    @GET
    @Path("{id}/logs")
    @Needs(Scope.READ)
    @Operation(operationId = "listLogs", summary = "List what a job's handlers have logged, oldest first")
    @Parameter(name = "limit", ref = "lines")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<LogView>> logs(String id, RoutingContext route) {
        return ask(caller -> core.jobs.logs(
                caller, id, Query.of(route.request()).paging(Limits.LOG_LINES), AccessToken.queuesOf(route)));
    }

    @POST
    @Path("{id}/cancel")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "cancelJob", summary = "Cancel a job, and stop it if it runs")
    public Uni<JobView> cancel(String id, RoutingContext route) {
        return ask(caller -> core.jobs.cancel(caller, id, AccessToken.queuesOf(route)));
    }

    @POST
    @Path("{id}/retry")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "retryJob", summary = "Reopen a failed or cancelled job, or run a scheduled one now")
    @RequestBody(
            required = false,
            content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = RetryByHand.class)))
    public Uni<JobView> retry(String id, RoutingContext route) {
        QueueScope scope = AccessToken.queuesOf(route);
        return bodies.ofAnyType(route.request(), body -> {
            RetryByHand asked =
                    RouteCheck.hasNoFields(body) ? new RetryByHand(null, null) : Json.read(body, RetryByHand.class);
            String from = asked.from();
            RawJson patch = asked.input();
            if (patch != null) {
                // An edit could send the job's stored credentials elsewhere.
                AccessToken.of(route).require(List.of(Scope.ADMIN));
                return ask(caller -> core.jobs.editAndRetry(caller, id, patch, from, scope));
            }
            return ask(caller ->
                    from == null ? core.jobs.retry(caller, id, scope) : core.jobs.retryFrom(caller, id, from, scope));
        });
    }

    @DELETE
    @Path("{id}")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "deleteJob", summary = "Delete a job that is not running")
    public Uni<Void> delete(String id, RoutingContext route) {
        return ask(caller -> core.jobs.delete(caller, id, AccessToken.queuesOf(route)));
    }
}
