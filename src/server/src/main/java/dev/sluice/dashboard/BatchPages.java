package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.dashboard.view.BatchDetail;
import dev.sluice.dashboard.view.BatchRow;
import dev.sluice.dashboard.view.Pager;
import dev.sluice.dashboard.view.Viewer;
import dev.sluice.dashboard.view.Words;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The list of batches, and a batch's page. */
@Path("/batches")
class BatchPages {
    private final Core core;

    BatchPages(Core core) {
        this.core = core;
    }

    @GET
    @Needs(Scope.READ)
    public Uni<Response> list(@RestQuery @Nullable String cursor, RoutingContext request) {
        return Answers.page(
                ask(caller -> core.batches.list(caller, FormFields.paging(cursor), AccessToken.queuesOf(request))),
                page -> Templates.batches(
                        page.items().stream()
                                .map(batch -> BatchRow.of(batch, Instant.now()))
                                .toList(),
                        Pager.of("/batches", FormFields.text(cursor), page.next()),
                        Viewer.of(request)));
    }

    @GET
    @Path("{id}")
    @Needs(Scope.READ)
    public Uni<Response> batch(@RestPath String id, RoutingContext request) {
        return ask(caller -> core.batches.members(caller, id))
                .chain(members -> Answers.page(
                        ask(caller -> core.batches.get(caller, id, Duration.ZERO)),
                        batch -> Templates.batch(BatchDetail.of(batch, members, Instant.now()), Viewer.of(request))));
    }

    @POST
    @Path("{id}/cancel")
    @Needs(Scope.OPERATE)
    public Uni<Response> cancel(@RestPath String id) {
        return ask(caller -> core.batches.get(caller, id, Duration.ZERO))
                .chain(before -> ask(caller -> core.batches.cancel(caller, id)).map(after -> {
                    long cancelled =
                            after.counts().cancelled() - before.counts().cancelled();
                    return cancelled > 0
                            ? Answers.done("Cancelled " + Words.count(cancelled, "job", "jobs") + ".")
                            : Answers.notice("Nothing was cancelled: the batch had already finished.");
                }));
    }
}
