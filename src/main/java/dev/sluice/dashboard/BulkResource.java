package dev.sluice.dashboard;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.dashboard.view.BulkForm;
import dev.sluice.dashboard.view.Filters;
import dev.sluice.engine.command.ChangeMany.Action;
import dev.sluice.job.Refusal;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestMulti;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Retries, cancels or deletes the jobs that a list's filters match. */
@Path("/bulk/{action}")
class BulkResource {
    private final BulkRuns bulk;

    BulkResource(BulkRuns bulk) {
        this.bulk = bulk;
    }

    /** Jobs that are submitted after the count are left out of the form's filters. */
    @GET
    @Needs(Scope.OPERATE)
    @Operation(hidden = true)
    public Uni<Response> form(@RestPath String action, UriInfo address, RoutingContext request) {
        Action asked = action(action);
        Filters filters = filters(address.getQueryParameters()).upTo(Instant.now());
        return Answers.page(
                bulk.count(asked, filters, AccessToken.queuesOf(request)),
                counts -> Templates.bulk(BulkForm.of(asked, filters, counts)));
    }

    @POST
    @Needs(Scope.OPERATE)
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Produces(Answers.HTML)
    @Operation(hidden = true)
    public RestMulti<String> run(@RestPath String action, MultivaluedMap<String, String> form, RoutingContext request) {
        return bulk.run(action(action), filters(form), AccessToken.queuesOf(request));
    }

    @ServerExceptionMapper
    Response refused(Refusal refusal, RoutingContext request) {
        return Answers.refused(refusal, request);
    }

    private static Action action(String name) {
        return Arrays.stream(Action.values())
                .filter(action -> action.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("the actions are retry, cancel and delete"));
    }

    private static Filters filters(MultivaluedMap<String, String> sent) {
        Filters filters = Filters.of(sent, UnaryOperator.identity());
        if (filters.isEmpty()) {
            throw Refusal.invalid("set a filter first, so that not every job is changed");
        }
        return filters;
    }
}
