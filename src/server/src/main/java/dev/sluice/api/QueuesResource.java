package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;
import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.service.request.QueueRequest;
import dev.sluice.service.view.Page;
import dev.sluice.service.view.QueueView;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v1/queues")
@Produces(APPLICATION_JSON)
@Tag(name = "Queues")
public class QueuesResource {
    private final Core core;
    private final Bodies bodies;

    QueuesResource(Core core, Bodies bodies) {
        this.core = core;
        this.bodies = bodies;
    }

    @GET
    @Needs(Scope.READ)
    @Operation(operationId = "listQueues", summary = "List queues")
    @Parameter(name = "limit", ref = "limit")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<QueueView>> list(RoutingContext route) {
        return ask(caller -> core.queues.list(caller, Query.of(route.request()).paging(), AccessToken.queuesOf(route)));
    }

    @GET
    @Path("{name}")
    @Needs(Scope.READ)
    @Operation(operationId = "getQueue", summary = "Read a queue's settings and counts")
    public Uni<QueueView> get(String name) {
        return ask(caller -> core.queues.get(caller, name));
    }

    @PUT
    @Path("{name}")
    @Needs(Scope.ADMIN)
    @Operation(operationId = "putQueue", summary = "Create a queue, or replace its settings")
    @RequestBody(
            content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = QueueRequest.class)))
    public Uni<QueueView> put(String name, HttpServerRequest request) {
        return bodies.json(request, QueueRequest.class, (caller, body) -> core.queues.put(caller, name, body));
    }

    @DELETE
    @Path("{name}")
    @Needs(Scope.ADMIN)
    @Operation(operationId = "deleteQueue", summary = "Delete a queue that has no unfinished jobs")
    public Uni<Void> delete(String name) {
        return ask(caller -> core.queues.delete(caller, name));
    }

    @POST
    @Path("{name}/pause")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "pauseQueue", summary = "Start no more of a queue's jobs")
    public Uni<QueueView> pause(String name) {
        return ask(caller -> core.queues.setPaused(caller, name, true));
    }

    @POST
    @Path("{name}/resume")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "resumeQueue", summary = "Start a paused queue's jobs again")
    public Uni<QueueView> resume(String name) {
        return ask(caller -> core.queues.setPaused(caller, name, false));
    }

    @POST
    @Path("{name}/retry")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "retryQueue", summary = "Reopen the failed jobs that fit")
    public Uni<QueueView> retry(String name) {
        return ask(caller -> core.queues.retry(caller, name));
    }
}
