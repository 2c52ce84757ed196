package dev.sluice.api;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.engine.command.JobAction;
import dev.sluice.service.view.BulkResult;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v1/jobs")
@Produces(APPLICATION_JSON)
@Tag(name = "Jobs")
public class BulkResource {
    private final Core core;
    private final Bodies bodies;

    BulkResource(Core core, Bodies bodies) {
        this.core = core;
        this.bodies = bodies;
    }

    @POST
    @Path("retry")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "retryJobs", summary = "Retry the jobs that match a filter, as far as they fit")
    @RequestBody(content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = BulkRequest.class)))
    public Uni<BulkResult> retry(RoutingContext route) {
        return act(JobAction.RETRY, route);
    }

    @POST
    @Path("cancel")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "cancelJobs", summary = "Cancel the jobs that match a filter")
    @RequestBody(content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = BulkRequest.class)))
    public Uni<BulkResult> cancel(RoutingContext route) {
        return act(JobAction.CANCEL, route);
    }

    @POST
    @Path("delete")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "deleteJobs", summary = "Delete the jobs that match a filter and are not running")
    @RequestBody(content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = BulkRequest.class)))
    public Uni<BulkResult> delete(RoutingContext route) {
        return act(JobAction.DELETE, route);
    }

    @POST
    @Path("replay")
    @Needs(Scope.OPERATE)
    @Operation(
            operationId = "replayJobs",
            summary = "Submit a copy of each final job that matches a filter, as far as they fit")
    @RequestBody(content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = BulkRequest.class)))
    public Uni<BulkResult> replay(RoutingContext route) {
        return act(JobAction.REPLAY, route);
    }

    private Uni<BulkResult> act(JobAction action, RoutingContext route) {
        return bodies.json(
                route.request(),
                BulkRequest.class,
                (caller, request) -> request.checkedFilter(caller, core.reader)
                        .thenApply(filter -> filter.within(AccessToken.queuesOf(route)))
                        .thenCompose(filter -> Boolean.TRUE.equals(request.dryRun())
                                ? core.bulk.dryRun(caller, filter)
                                : core.bulk.run(caller, action, filter)));
    }
}
