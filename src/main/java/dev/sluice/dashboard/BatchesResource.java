package dev.sluice.dashboard;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.dashboard.view.BatchDetail;
import dev.sluice.dashboard.view.BatchRow;
import dev.sluice.dashboard.view.Pager;
import dev.sluice.dashboard.view.Words;
import dev.sluice.job.Refusal;
import dev.sluice.queue.Batches;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** The list of batches, and a batch's page. */
@Path("/batches")
class BatchesResource {
    private final Batches batches;

    BatchesResource(Batches batches) {
        this.batches = batches;
    }

    @GET
    @Needs(Scope.READ)
    @Operation(hidden = true)
    public Uni<Response> list(@RestQuery @Nullable String cursor, RoutingContext request) {
        return Answers.page(
                batches.list(Fields.paging(cursor), AccessToken.queuesOf(request)),
                page -> Templates.batches(
                        page.items().stream()
                                .map(batch -> BatchRow.of(batch, Instant.now()))
                                .toList(),
                        Pager.of("/batches", Fields.text(cursor), page.next())));
    }

    @GET
    @Path("{id}")
    @Needs(Scope.READ)
    @Operation(hidden = true)
    public Uni<Response> batch(@RestPath String id) {
        return batches.members(id)
                .chain(members -> Answers.page(
                        batches.get(id, Duration.ZERO),
                        batch -> Templates.batch(BatchDetail.of(batch, members, Instant.now()))));
    }

    @POST
    @Path("{id}/cancel")
    @Needs(Scope.OPERATE)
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

    @ServerExceptionMapper
    Response refused(Refusal refusal, RoutingContext request) {
        return Answers.refused(refusal, request);
    }
}
