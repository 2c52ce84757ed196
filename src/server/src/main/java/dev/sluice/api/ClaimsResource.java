package dev.sluice.api;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.worker.ClaimRequest;
import dev.sluice.worker.HeartbeatRequest;
import dev.sluice.worker.SettleRequest;
import dev.sluice.worker.StepAnswer;
import dev.sluice.worker.StepRequest;
import dev.sluice.worker.StopRequest;
import dev.sluice.worker.WorkerAnswers;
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

@Path("/v1/claims")
@Produces(APPLICATION_JSON)
@Tag(name = "Workers")
public class ClaimsResource {
    private final Core core;
    private final Bodies bodies;

    ClaimsResource(Core core, Bodies bodies) {
        this.core = core;
        this.bodies = bodies;
    }

    @POST
    @Needs(Scope.WORK)
    @Operation(operationId = "claimJobs", summary = "Settle earlier jobs, and claim more or wait for them")
    @RequestBody(
            content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = ClaimRequest.class)))
    public Uni<WorkerAnswers.Round> claim(RoutingContext route) {
        return bodies.usuallySmall(
                route.request(),
                ClaimRequest.class,
                (caller, body) -> core.claims.claim(caller, body, AccessToken.queuesOf(route)));
    }

    @POST
    @Path("heartbeat")
    @Needs(Scope.WORK)
    @Operation(operationId = "heartbeat", summary = "Renew leases, and hear of a cancel")
    @RequestBody(
            content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = HeartbeatRequest.class)))
    public Uni<WorkerAnswers.Beats> heartbeat(RoutingContext route) {
        return bodies.usuallySmall(
                route.request(),
                HeartbeatRequest.class,
                (caller, body) -> core.claims.heartbeat(caller, body, AccessToken.queuesOf(route)));
    }

    @POST
    @Path("steps")
    @Needs(Scope.WORK)
    @Operation(
            operationId = "recordSteps",
            summary = "Store the steps of durable functions, and ask how their waits stand")
    @RequestBody(content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = StepRequest.class)))
    public Uni<StepAnswer.Items> steps(RoutingContext route) {
        return bodies.usuallySmall(
                route.request(),
                StepRequest.class,
                (caller, body) -> core.claims.steps(caller, body, AccessToken.queuesOf(route)));
    }

    @POST
    @Path("settle")
    @Needs(Scope.WORK)
    @Operation(operationId = "settle", summary = "Report how attempts ended")
    @RequestBody(
            content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = SettleRequest.class)))
    public Uni<WorkerAnswers.Settlement> settle(RoutingContext route) {
        return bodies.usuallySmall(
                route.request(),
                SettleRequest.class,
                (caller, body) -> core.claims.settle(caller, body, AccessToken.queuesOf(route)));
    }

    @POST
    @Path("stop")
    @Needs(Scope.WORK)
    @Operation(operationId = "stopClaims", summary = "End the claims of a worker that still wait")
    @RequestBody(content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = StopRequest.class)))
    public Uni<WorkerAnswers.Stopped> stop(RoutingContext route) {
        return bodies.usuallySmall(
                route.request(), StopRequest.class, (caller, body) -> core.claims.stop(caller, body));
    }
}
