package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;
import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.service.Stats;
import dev.sluice.service.view.StatsView;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v1/stats")
@Produces(APPLICATION_JSON)
@Tag(name = "Jobs")
public class StatsResource {
    private final Core core;

    StatsResource(Core core) {
        this.core = core;
    }

    @GET
    @Needs(Scope.READ)
    @Operation(
            operationId = "getStats",
            summary = "Read how many jobs came and ended in each interval, and how long they took")
    @Parameter(name = "type", ref = "type")
    @Parameter(name = "queue", ref = "queue")
    @Parameter(name = "from", ref = "statsFrom")
    @Parameter(name = "to", ref = "statsTo")
    public Uni<StatsView> get(RoutingContext route) {
        Query query = Query.of(route.request());
        Stats.Request request = new Stats.Request(
                query.text("type"),
                query.text("queue"),
                query.text("from"),
                query.text("to"),
                AccessToken.queuesOf(route));
        return ask(caller -> core.stats.overTime(caller, request));
    }
}
