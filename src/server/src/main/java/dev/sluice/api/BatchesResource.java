package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;
import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.job.Limits;
import dev.sluice.job.NewBatch;
import dev.sluice.queue.WorkQueue;
import dev.sluice.service.request.BatchRequest;
import dev.sluice.service.view.BatchView;
import dev.sluice.service.view.Page;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.ParameterIn;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/v1/batches")
@Produces(APPLICATION_JSON)
@Tag(name = "Batches")
public class BatchesResource {
    private final WorkQueue queue;
    private final Core core;
    private final Bodies bodies;

    BatchesResource(WorkQueue queue, Core core, Bodies bodies) {
        this.queue = queue;
        this.core = core;
        this.bodies = bodies;
    }

    @POST
    @Needs(Scope.SUBMIT)
    @Operation(operationId = "submitBatch", summary = "Submit many jobs, all or none")
    @Parameter(name = "wait", ref = "wait")
    @Parameter(ref = SubmitCall.IDEMPOTENCY_KEY, in = ParameterIn.HEADER)
    @RequestBody(
            content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = BatchRequest.class)))
    @APIResponse(responseCode = "202", description = "The batch is stored")
    @APIResponse(responseCode = "200", description = "The batch finished within the wait")
    public Uni<RestResponse<BatchView>> submit(RoutingContext route) {
        SubmitCall call = SubmitCall.of(route);
        return bodies.largeJson(route.request(), body -> {
                    NewBatch batch = core.submissions.batch(body, call.trace());
                    call.checkMayWait(Math.min(body.length, Limits.JOB_BYTES));
                    return queue.submit(batch, call.idempotency(body), call.scope());
                })
                .chain(stored -> call.answer(stored, core));
    }

    @GET
    @Needs(Scope.READ)
    @Operation(operationId = "listBatches", summary = "List batches")
    @Parameter(name = "limit", ref = "limit")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<BatchView>> list(RoutingContext route) {
        return ask(
                caller -> core.batches.list(caller, Query.of(route.request()).paging(), AccessToken.queuesOf(route)));
    }

    @GET
    @Path("{id}")
    @Needs({Scope.READ, Scope.SUBMIT})
    @Operation(operationId = "getBatch", summary = "Read a batch's counts, or wait until it is finished")
    @Parameter(name = "wait", ref = "wait")
    public Uni<BatchView> get(String id, HttpServerRequest request) {
        return ask(caller -> core.batches.get(caller, id, Query.of(request).waitTime()));
    }

    @POST
    @Path("{id}/cancel")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "cancelBatch", summary = "Cancel the unfinished members")
    public Uni<BatchView> cancel(String id) {
        return ask(caller -> core.batches.cancel(caller, id));
    }

    @POST
    @Path("{id}/retry")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "retryBatch", summary = "Reopen the failed members that fit")
    public Uni<BatchView> retry(String id) {
        return ask(caller -> core.batches.retry(caller, id));
    }
}
