package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.service.view.Page;
import dev.sluice.worker.WorkerView;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v1/workers")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Workers")
public class WorkersResource {
    private final Core core;

    WorkersResource(Core core) {
        this.core = core;
    }

    @GET
    @Needs(Scope.READ)
    @Operation(operationId = "listWorkers", summary = "List the workers that have jobs, or have called lately")
    @Parameter(name = "limit", ref = "limit")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<WorkerView>> list(RoutingContext route) {
        return ask(caller ->
                core.workers.list(caller, null, Query.of(route.request()).paging(), AccessToken.queuesOf(route)));
    }
}
