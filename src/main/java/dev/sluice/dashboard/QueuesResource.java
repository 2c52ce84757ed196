package dev.sluice.dashboard;

import dev.sluice.dashboard.view.Limit;
import dev.sluice.dashboard.view.LimitsForm;
import dev.sluice.dashboard.view.QueueDetail;
import dev.sluice.dashboard.view.QueueList;
import dev.sluice.dashboard.view.Trouble;
import dev.sluice.job.Json;
import dev.sluice.job.Refusal;
import dev.sluice.queue.Queues;
import dev.sluice.queue.request.QueueRequest;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** The list of queues, a queue's page, and what can be done with a queue. */
@Path("/queues")
class QueuesResource {
    private final Queues queues;
    private final Checkups checkups;

    QueuesResource(Queues queues, Checkups checkups) {
        this.queues = queues;
        this.checkups = checkups;
    }

    @GET
    @Operation(hidden = true)
    public Uni<Response> list(
            @RestQuery @Nullable String name, @RestQuery @Nullable String status, @RestQuery @Nullable String cursor) {
        String label = Fields.text(status);
        Trouble trouble = label == null ? null : Trouble.of(label);
        return Answers.page(
                checkups.all(),
                all -> Templates.queues(
                        QueueList.of(all, Fields.text(name), trouble, Fields.text(cursor), Instant.now())));
    }

    @GET
    @Path("{name}")
    @Operation(hidden = true)
    public Uni<Response> queue(@RestPath String name) {
        return Answers.page(checkups.of(name), queue -> Templates.queue(QueueDetail.of(queue, Instant.now())));
    }

    @POST
    @Path("{name}/pause")
    @Operation(hidden = true)
    public Uni<Response> pause(@RestPath String name) {
        return queues.setPaused(name, true).map(queue -> Answers.done("Paused " + name + ". It still accepts jobs."));
    }

    @POST
    @Path("{name}/resume")
    @Operation(hidden = true)
    public Uni<Response> resume(@RestPath String name) {
        return queues.setPaused(name, false).map(queue -> Answers.done("Resumed " + name + "."));
    }

    @POST
    @Path("{name}/retry")
    @Operation(hidden = true)
    public Uni<Response> retry(@RestPath String name) {
        return queues.retry(name).map(queue -> Answers.done("Retried the failed jobs that fit into " + name + "."));
    }

    @GET
    @Path("{name}/limits")
    @Operation(hidden = true)
    public Uni<Response> limits(@RestPath String name) {
        return Answers.page(queues.get(name), queue -> Templates.limits(LimitsForm.of(queue)));
    }

    @POST
    @Path("{name}/limits")
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Operation(hidden = true)
    public Uni<Response> setLimits(@RestPath String name, MultivaluedMap<String, String> form) {
        return queues.get(name)
                .chain(queue -> queues.put(
                        name, LimitsForm.edited(Json.read(Json.write(queue).bytes(), QueueRequest.class), form)))
                .onFailure(Refusal.class)
                .transform(Limit::reworded)
                .map(queue -> Answers.done("Saved the limits of " + name + "."));
    }

    @ServerExceptionMapper
    Response refused(Refusal refusal, HttpHeaders request) {
        return Answers.refused(refusal, request);
    }
}
