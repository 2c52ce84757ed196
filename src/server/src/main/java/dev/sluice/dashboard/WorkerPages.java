package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.dashboard.view.WorkerList;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.worker.Workers;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** The list of workers. */
@Path("/workers")
class WorkerPages {
    private final Workers workers;

    WorkerPages(Workers workers) {
        this.workers = workers;
    }

    @GET
    @Needs(Scope.READ)
    @Operation(hidden = true)
    public Uni<Response> list(@RestQuery @Nullable String cursor, RoutingContext request) {
        QueueScope scope = AccessToken.queuesOf(request);
        return ask(caller -> workers.list(caller, FormFields.paging(cursor), scope))
                .chain(page -> Answers.page(
                        ask(caller -> workers.unserved(caller, scope)),
                        unserved -> Templates.workers(
                                WorkerList.of(page, FormFields.text(cursor), unserved, Instant.now()))));
    }

    @ServerExceptionMapper
    Response refused(Refusal refusal, RoutingContext request) {
        return Answers.refused(refusal, request);
    }
}
