package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.dashboard.view.WorkerList;
import dev.sluice.job.QueueScope;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The list of workers. */
@Path("/workers")
class WorkerPages {
    private final Core core;

    WorkerPages(Core core) {
        this.core = core;
    }

    @GET
    @Needs(Scope.READ)
    public Uni<Response> list(
            @RestQuery @Nullable String type, @RestQuery @Nullable String cursor, RoutingContext request) {
        QueueScope scope = AccessToken.queuesOf(request);
        return ask(caller -> core.workers.list(caller, FormFields.text(type), FormFields.paging(cursor), scope))
                .chain(page -> Answers.page(
                        ask(caller -> core.workers.unserved(caller, scope)),
                        unserved -> Templates.workers(WorkerList.of(
                                FormFields.text(type), page, FormFields.text(cursor), unserved, Instant.now()))));
    }
}
