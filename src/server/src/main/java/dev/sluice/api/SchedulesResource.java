package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;
import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.job.Refusal;
import dev.sluice.schedule.ScheduleRequest;
import dev.sluice.schedule.ScheduleView;
import dev.sluice.service.view.BatchView;
import dev.sluice.service.view.JobView;
import dev.sluice.service.view.Page;
import dev.sluice.store.StoredSchedule.Firing;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.time.Duration;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/v1/schedules")
@Produces(APPLICATION_JSON)
@Tag(name = "Schedules")
public class SchedulesResource {
    private final Core core;
    private final Bodies bodies;

    SchedulesResource(Core core, Bodies bodies) {
        this.core = core;
        this.bodies = bodies;
    }

    @GET
    @Needs(Scope.READ)
    @Operation(operationId = "listSchedules", summary = "List schedules, without what they submit")
    @Parameter(name = "limit", ref = "limit")
    @Parameter(name = "cursor", ref = "cursor")
    public Uni<Page<ScheduleView>> list(RoutingContext route) {
        return ask(
                caller -> core.schedules.list(caller, Query.of(route.request()).paging(), AccessToken.queuesOf(route)));
    }

    @GET
    @Path("{name}")
    @Needs(Scope.READ)
    @Operation(operationId = "getSchedule", summary = "Read a schedule")
    public Uni<ScheduleView> get(String name) {
        return ask(caller -> core.schedules.get(caller, name));
    }

    @PUT
    @Path("{name}")
    @Needs(Scope.ADMIN)
    @Operation(operationId = "putSchedule", summary = "Create or replace a schedule")
    @RequestBody(
            content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = ScheduleRequest.class)))
    public Uni<ScheduleView> put(String name, RoutingContext route) {
        return bodies.largeJson(
                route.request(),
                ScheduleRequest.class,
                (caller, body) -> core.schedules.put(caller, name, body, AccessToken.queuesOf(route)));
    }

    @DELETE
    @Path("{name}")
    @Needs(Scope.ADMIN)
    @Operation(operationId = "deleteSchedule", summary = "Delete a schedule")
    public Uni<Void> delete(String name) {
        return ask(caller -> core.schedules.delete(caller, name));
    }

    @POST
    @Path("{name}/run")
    @Needs(Scope.OPERATE)
    @Operation(operationId = "runSchedule", summary = "Submit a schedule's job or batch now")
    @APIResponse(
            responseCode = "202",
            description = "The job or the batch is stored",
            content = @Content(schema = @Schema(oneOf = {JobView.class, BatchView.class})))
    public Uni<RestResponse<?>> run(String name) {
        return ask(caller -> core.schedules.run(caller, name))
                .chain(firing -> readBack(firing)
                        // A 4xx would say that nothing was stored.
                        .onFailure(failure ->
                                failure instanceof Refusal refusal && refusal.reason() == Refusal.Reason.FULL)
                        .transform(full ->
                                Refusal.unavailable("the work is stored, but there is no memory free for the answer")));
    }

    private Uni<RestResponse<?>> readBack(Firing firing) {
        String job = firing.job();
        return job != null
                ? ask(caller -> core.jobs.get(caller, job, Duration.ZERO)).<RestResponse<?>>map(SubmitCall::accepted)
                : ask(caller -> core.batches.get(caller, Objects.requireNonNull(firing.batch()), Duration.ZERO))
                        .<RestResponse<?>>map(SubmitCall::accepted);
    }
}
