package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;
import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.service.view.Page;
import dev.sluice.worker.TypeRequest;
import dev.sluice.worker.TypeView;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v1/types")
@Produces(APPLICATION_JSON)
@Tag(name = "Types")
public class TypesResource {
    private final Core core;
    private final Bodies bodies;

    TypesResource(Core core, Bodies bodies) {
        this.core = core;
        this.bodies = bodies;
    }

    @GET
    @Needs(Scope.READ)
    @Operation(operationId = "listTypes", summary = "List job types")
    @Parameter(name = "limit", ref = "limit")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<TypeView>> list(HttpServerRequest request) {
        return ask(caller -> core.types.list(caller, Query.of(request).paging()));
    }

    @GET
    @Path("{name}")
    @Needs(Scope.READ)
    @Operation(operationId = "getType", summary = "Read a type's defaults")
    public Uni<TypeView> get(String name) {
        return ask(caller -> core.types.get(caller, name));
    }

    @PUT
    @Path("{name}")
    @Needs(Scope.ADMIN)
    @Operation(operationId = "putType", summary = "Declare a type that workers run, or replace its defaults")
    @RequestBody(content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = TypeRequest.class)))
    public Uni<TypeView> put(String name, HttpServerRequest request) {
        return bodies.json(request, TypeRequest.class, (caller, body) -> core.types.put(caller, name, body));
    }

    @DELETE
    @Path("{name}")
    @Needs(Scope.ADMIN)
    @Operation(operationId = "deleteType", summary = "Delete a declared type that has no unfinished jobs")
    public Uni<Void> delete(String name) {
        return ask(caller -> core.types.delete(caller, name));
    }
}
