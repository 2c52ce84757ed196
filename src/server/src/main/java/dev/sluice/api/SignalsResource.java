package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;
import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.job.json.Json;
import dev.sluice.service.DurableFunctions.Signalled;
import dev.sluice.service.request.SignalRequest;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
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

@Path("/v1/signals")
@Produces(APPLICATION_JSON)
@Tag(name = "Jobs")
public class SignalsResource {
    private final Core core;
    private final Bodies bodies;

    SignalsResource(Core core, Bodies bodies) {
        this.core = core;
        this.bodies = bodies;
    }

    @POST
    @Needs(Scope.SUBMIT)
    @Operation(operationId = "sendSignal", summary = "Send a signal to a durable function")
    @Parameter(ref = SubmitCall.IDEMPOTENCY_KEY, in = ParameterIn.HEADER)
    @RequestBody(
            content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = SignalRequest.class)))
    @APIResponse(responseCode = "202", description = "The signal is stored")
    public Uni<RestResponse<Signalled>> send(RoutingContext route) {
        SubmitCall call = SubmitCall.of(route);
        return bodies.json(
                        route.request(),
                        body -> ask(caller -> core.functions.signal(
                                caller, Json.read(body, SignalRequest.class), call.idempotency(body), call.scope())))
                .map(RestResponse::accepted);
    }
}
