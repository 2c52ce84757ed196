package dev.sluice.dashboard;

import dev.sluice.dashboard.view.BatchRow;
import dev.sluice.dashboard.view.Pager;
import dev.sluice.dashboard.view.Words;
import dev.sluice.job.Refusal;
import dev.sluice.queue.Batches;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** The list of batches. A batch's members are on the list of jobs. */
@Path("/batches")
class BatchesResource {
    private final Batches batches;

    BatchesResource(Batches batches) {
        this.batches = batches;
    }

    @GET
    @Operation(hidden = true)
    public Uni<Response> list(@RestQuery @Nullable String cursor) {
        return Answers.page(
                batches.list(Fields.paging(cursor)),
                page -> Templates.batches(
                        page.items().stream()
                                .map(batch -> BatchRow.of(batch, Instant.now()))
                                .toList(),
                        Pager.of("/batches", Fields.text(cursor), page.next())));
    }

    @POST
    @Path("{id}/cancel")
    @Operation(hidden = true)
    public Uni<Response> cancel(@RestPath String id) {
        return batches.get(id, Duration.ZERO)
                .chain(before -> batches.cancel(id).map(after -> {
                    long cancelled =
                            after.counts().cancelled() - before.counts().cancelled();
                    return cancelled > 0
                            ? Answers.done("Cancelled " + Words.count(cancelled, "job", "jobs") + ".")
                            : Answers.notice("Nothing was cancelled: the batch had already finished.");
                }));
    }

    @POST
    @Path("{id}/retry")
    @Operation(hidden = true)
    public Uni<Response> retry(@RestPath String id) {
        return batches.retry(id).map(batch -> Answers.done("Retried the batch's failed jobs that fit."));
    }

    @ServerExceptionMapper
    Response refused(Refusal refusal, HttpHeaders request) {
        return Answers.refused(refusal, request);
    }
}
