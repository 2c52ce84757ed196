package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;
import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.service.request.KeyRequest;
import dev.sluice.service.request.Paging;
import dev.sluice.service.view.KeyView;
import dev.sluice.service.view.Page;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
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

@Path("/v1/queues/{name}/keys")
@Produces(APPLICATION_JSON)
@Tag(name = "Keys")
public class KeysResource {
    private final Core core;
    private final Bodies bodies;

    KeysResource(Core core, Bodies bodies) {
        this.core = core;
        this.bodies = bodies;
    }

    @GET
    @Needs(Scope.READ)
    @Operation(operationId = "listKeys", summary = "List the keys that have unfinished jobs or settings")
    @Parameter(name = "limit", ref = "limit")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<KeyView>> list(String name, HttpServerRequest request) {
        Query query = Query.of(request);
        return ask(caller -> core.keys.list(
                caller, name, query.text("cursor"), requireNonNullElse(query.number("limit"), Paging.DEFAULT_LIMIT)));
    }

    @GET
    @Path("{key}")
    @Needs(Scope.READ)
    @Operation(operationId = "getKey", summary = "Read a key's settings and counts")
    public Uni<KeyView> get(String name, String key) {
        return ask(caller -> core.keys.get(caller, name, key));
    }

    @PUT
    @Path("{key}")
    @Needs(Scope.ADMIN)
    @Operation(operationId = "putKey", summary = "Replace a key's own settings")
    @RequestBody(content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = KeyRequest.class)))
    public Uni<KeyView> put(String name, String key, HttpServerRequest request) {
        return bodies.json(request, KeyRequest.class, (caller, body) -> core.keys.put(caller, name, key, body));
    }

    @DELETE
    @Path("{key}")
    @Needs(Scope.ADMIN)
    @Operation(operationId = "deleteKey", summary = "Take a key's own settings away")
    public Uni<Void> delete(String name, String key) {
        return ask(caller -> core.keys.delete(caller, name, key));
    }

    @POST
    @Path("{key}/pause")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "pauseKey", summary = "Start no more of a key's jobs")
    public Uni<KeyView> pause(String name, String key) {
        return ask(caller -> core.keys.setPaused(caller, name, key, true));
    }

    @POST
    @Path("{key}/resume")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "resumeKey", summary = "Start a paused key's jobs again")
    public Uni<KeyView> resume(String name, String key) {
        return ask(caller -> core.keys.setPaused(caller, name, key, false));
    }
}
