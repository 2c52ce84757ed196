package dev.sluice.api;

import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.job.json.Json;
import dev.sluice.queue.WorkQueue;
import dev.sluice.service.view.JobView;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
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

@Path("/v1/reports")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Jobs")
public class ReportsResource {
    private final WorkQueue queue;
    private final Core core;
    private final Bodies bodies;

    ReportsResource(WorkQueue queue, Core core, Bodies bodies) {
        this.queue = queue;
        this.core = core;
        this.bodies = bodies;
    }

    @POST
    @Needs(Scope.SUBMIT)
    @Operation(operationId = "submitReport", summary = "Submit a report job whose CSV is the body")
    @Parameter(name = "groupBy", ref = "groupBy")
    @Parameter(name = "metrics", ref = "metrics")
    @Parameter(name = "charset", ref = "charset")
    @Parameter(name = "decimal", ref = "decimal")
    @Parameter(name = "separator", ref = "separator")
    @Parameter(name = "escape", ref = "escape")
    @Parameter(name = "footers", ref = "footers")
    @Parameter(name = "parallelism", ref = "parallelism")
    @Parameter(name = "queue", ref = "queue")
    @Parameter(name = "wait", ref = "wait")
    @Parameter(ref = SubmitCall.IDEMPOTENCY_KEY, in = ParameterIn.HEADER)
    @RequestBody(content = @Content(mediaType = "text/csv", schema = @Schema(implementation = String.class)))
    @APIResponse(responseCode = "202", description = "The job is stored")
    @APIResponse(responseCode = "200", description = "The job became final within the wait")
    public Uni<RestResponse<JobView>> submit(RoutingContext route) {
        SubmitCall call = SubmitCall.of(route);
        byte[] report = job(call.query());
        call.checkMayWait(0);
        return bodies.large(
                        route.request(),
                        csv -> queue.submit(
                                core.submissions.job(report, csv, call.trace()), call.idempotency(csv), call.scope()))
                .chain(stored -> call.answer(stored, core));
    }

    private static byte[] job(Query query) {
        Map<String, @Nullable Object> input = new LinkedHashMap<>();
        input.put("groupBy", query.list("groupBy"));
        input.put("metrics", query.list("metrics"));
        input.put("charset", query.text("charset"));
        input.put("decimal", query.text("decimal"));
        input.put("separator", query.text("separator"));
        input.put("escape", query.text("escape"));
        input.put("footers", query.text("footers"));
        input.put("parallelism", query.number("parallelism"));
        input.values().removeIf(Objects::isNull);
        return Json.write(Json.MAPPER
                        .createObjectNode()
                        .put("type", "report")
                        .put("queue", query.text("queue"))
                        .putPOJO("input", input))
                .bytes();
    }
}
