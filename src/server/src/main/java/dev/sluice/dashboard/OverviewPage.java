package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.consumer.Slots;
import dev.sluice.core.Core;
import dev.sluice.dashboard.view.Checkup;
import dev.sluice.dashboard.view.Filters;
import dev.sluice.dashboard.view.JobForm;
import dev.sluice.dashboard.view.LaneLoad;
import dev.sluice.dashboard.view.Overview;
import dev.sluice.job.Lane;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.schedule.ScheduleView;
import dev.sluice.service.request.Paging;
import dev.sluice.store.JobFilter;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The front page. */
@Path("/")
class OverviewPage {
    private static final Filters FAILED = Filters.NONE.in(State.FAILED);
    private static final Paging FAILURES_SHOWN = Paging.of(null, 5);

    private final Checkups checkups;
    private final Core core;
    private final Slots slots;
    private final Activity activity;
    private final boolean oneOfSeveral;

    OverviewPage(Checkups checkups, Core core, Slots slots, Activity activity) {
        this.checkups = checkups;
        this.core = core;
        this.slots = slots;
        this.activity = activity;
        oneOfSeveral = core.store.replicas().isPresent();
    }

    @GET
    @Needs(Scope.READ)
    public Uni<Response> overview(RoutingContext request) {
        QueueScope scope = AccessToken.queuesOf(request);
        return checkups.all(scope)
                .chain(queues ->
                        overview(queues, scope, !AccessToken.of(request).equals(AccessToken.ANYONE)));
    }

    /** What a page that is not kept live asks, to learn whether the service and its store are still there. */
    @GET
    @Path("pulse")
    @Needs({Scope.READ, Scope.SUBMIT, Scope.WORK, Scope.OPERATE})
    public Uni<Response> pulse() {
        return ask(caller -> core.jobs.list(caller, JobFilter.ALL, Paging.of(null, 1)))
                .map(read -> Answers.nothing());
    }

    private Uni<Response> overview(List<Checkup> queues, QueueScope scope, boolean needsToken) {
        return Answers.page(
                Uni.combine()
                        .all()
                        .unis(
                                ask(caller -> core.fullPlaces.among(
                                        caller,
                                        queues.stream().map(Checkup::queue).toList())),
                                schedulesFrom(null, scope),
                                ask(caller -> core.workers.unserved(caller, scope)),
                                ask(caller -> core.jobs.list(caller, FAILED.within(scope), FAILURES_SHOWN)))
                        .asTuple(),
                read -> Templates.overview(
                        Overview.of(
                                queues,
                                read.getItem1(),
                                read.getItem2(),
                                read.getItem3(),
                                read.getItem4().items(),
                                // A row may be meant for any queue.
                                scope.isAll() ? core.invalidRows.latest() : Optional.empty(),
                                Instant.now()),
                        // It counts the jobs of every queue.
                        scope.isAll() ? activity.chart(oneOfSeveral) : null,
                        lanes(),
                        JobForm.blank(),
                        needsToken));
    }

    private Uni<List<ScheduleView>> schedulesFrom(@Nullable String cursor, QueueScope scope) {
        return ask(caller -> core.schedules.list(caller, Paging.of(cursor, Paging.MAX_LIMIT), scope))
                .chain(page -> page.next() == null
                        ? Uni.createFrom().item(page.items())
                        : schedulesFrom(page.next(), scope)
                                .map(rest -> Stream.concat(page.items().stream(), rest.stream())
                                        .toList()));
    }

    private List<LaneLoad> lanes() {
        return Arrays.stream(Lane.values())
                .map(lane -> LaneLoad.of(lane, slots.busy(lane), slots.size(lane)))
                .toList();
    }
}
