package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.dashboard.view.Lookback;
import dev.sluice.dashboard.view.TypeDetail;
import dev.sluice.dashboard.view.TypeList;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.service.view.StatsView;
import dev.sluice.worker.TypeView;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The list of types, and a type's page. */
@Path("/types")
class TypePages {
    private final Core core;

    TypePages(Core core) {
        this.core = core;
    }

    @GET
    @Needs(Scope.READ)
    public Uni<Response> list(
            @RestQuery @Nullable String last, @RestQuery @Nullable String cursor, RoutingContext request) {
        Lookback lookback = Lookback.of(FormFields.text(last));
        QueueScope scope = AccessToken.queuesOf(request);
        return Answers.page(
                Uni.combine()
                        .all()
                        .unis(
                                AllPages.of(core.types::list),
                                ask(caller -> core.stats.byType(caller, lookback.request(null, scope))))
                        .asTuple(),
                read -> Templates.types(
                        TypeList.of(read.getItem1(), read.getItem2(), lookback, FormFields.text(cursor))));
    }

    @GET
    @Path("{name}")
    @Needs(Scope.READ)
    public Uni<Response> type(@RestPath String name, @RestQuery @Nullable String last, RoutingContext request) {
        Lookback charted = Lookback.of(FormFields.text(last));
        QueueScope scope = AccessToken.queuesOf(request);
        return Uni.join()
                .all(Arrays.stream(Lookback.values())
                        .map(lookback -> ask(caller -> core.stats.overTime(caller, lookback.request(name, scope))))
                        .toList())
                .andFailFast()
                .chain(stats -> Answers.page(
                        declared(name, stats),
                        type -> Templates.type(TypeDetail.of(name, type.orElse(null), stats, charted, scope))));
    }

    /** Empty for a type that has been deleted, and whose figures are still kept. */
    private Uni<Optional<TypeView>> declared(String name, List<StatsView> stats) {
        return ask(caller -> core.types.get(caller, name))
                .map(Optional::of)
                .onFailure(failure -> failure instanceof Refusal refusal
                        && refusal.reason() == Refusal.Reason.NOT_FOUND
                        && stats.stream().anyMatch(some -> !some.items().isEmpty()))
                .recoverWithItem(Optional.empty());
    }
}
