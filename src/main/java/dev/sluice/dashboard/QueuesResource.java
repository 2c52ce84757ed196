package dev.sluice.dashboard;

import dev.sluice.dashboard.view.LimitsForm;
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
import jakarta.ws.rs.core.Response;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** What the overview can do with a queue. */
@Path("/queues/{name}")
class QueuesResource {
    private final Queues queues;

    QueuesResource(Queues queues) {
        this.queues = queues;
    }

    @POST
    @Path("pause")
    @Operation(hidden = true)
    public Uni<Response> pause(@RestPath String name) {
        return queues.setPaused(name, true).map(queue -> Answers.done("Paused " + name + ". It still accepts jobs."));
    }

    @POST
    @Path("resume")
    @Operation(hidden = true)
    public Uni<Response> resume(@RestPath String name) {
        return queues.setPaused(name, false).map(queue -> Answers.done("Resumed " + name + "."));
    }

    @POST
    @Path("retry")
    @Operation(hidden = true)
    public Uni<Response> retry(@RestPath String name) {
        return queues.retry(name).map(queue -> Answers.done("Retried the failed jobs that fit into " + name + "."));
    }

    @GET
    @Path("limits")
    @Operation(hidden = true)
    public Uni<Response> limits(@RestPath String name) {
        return Answers.page(queues.get(name), queue -> Templates.limits(LimitsForm.of(queue)));
    }

    @POST
    @Path("limits")
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Operation(hidden = true)
    public Uni<Response> setLimits(
            @RestPath String name,
            @RestForm @Nullable String capacity,
            @RestForm @Nullable String whenFull,
            @RestForm @Nullable String maxWait,
            @RestForm @Nullable String concurrency,
            @RestForm @Nullable String keyConcurrency,
            @RestForm @Nullable String keyCapacity,
            @RestForm @Nullable String rate) {
        QueueRequest request = new QueueRequest(
                Fields.whole("capacity", capacity),
                Fields.text(whenFull),
                Fields.text(maxWait),
                Fields.whole("concurrency", concurrency),
                Fields.whole("keyConcurrency", keyConcurrency),
                Fields.whole("keyCapacity", keyCapacity),
                Fields.number("rate", rate),
                null);
        return queues.put(name, request).map(queue -> Answers.done("Saved the limits of " + name + "."));
    }

    @ServerExceptionMapper
    Response refused(Refusal refusal, HttpHeaders request) {
        return Answers.refused(refusal, request);
    }
}
