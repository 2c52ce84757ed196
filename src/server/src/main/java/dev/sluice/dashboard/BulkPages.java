package dev.sluice.dashboard;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.dashboard.view.Filters;
import dev.sluice.engine.command.JobAction;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.service.Selection;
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
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jboss.resteasy.reactive.RestMulti;
import org.jboss.resteasy.reactive.RestPath;

/** Counts the jobs that some filters match, and once that is confirmed retries, replays, cancels or deletes them. */
@Path("/bulk/{action}")
class BulkPages {
    private final BulkRuns bulk;
    private final Search search;

    BulkPages(BulkRuns bulk, Search search) {
        this.bulk = bulk;
        this.search = search;
    }

    /** The form names the jobs that it has counted, and no others are changed. */
    @GET
    @Needs(Scope.OPERATE)
    public Uni<Response> form(@RestPath String action, UriInfo address, RoutingContext request) {
        JobAction asked = action(action);
        QueueScope scope = AccessToken.queuesOf(request);
        return search.filters(address.getQueryParameters(), scope)
                .map(BulkPages::required)
                .chain(filters -> Answers.page(bulk.count(asked, filters.fixed(), scope), Templates::bulk));
    }

    @POST
    @Needs(Scope.OPERATE)
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Produces(Answers.HTML)
    public RestMulti<String> run(@RestPath String action, MultivaluedMap<String, String> form, RoutingContext request) {
        return bulk.run(
                action(action),
                required(Filters.of(form, UnaryOperator.identity())),
                Selection.parse(requireNonNullElse(form.getFirst("jobs"), "")),
                AccessToken.queuesOf(request));
    }

    private static JobAction action(String name) {
        return Arrays.stream(JobAction.values())
                .filter(action -> action.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("the actions are retry, replay, cancel and delete"));
    }

    private static Filters required(Filters filters) {
        if (filters.isEmpty()) {
            throw Refusal.invalid("set a filter first, so that not every job is changed");
        }
        return filters;
    }
}
