package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.consumer.Slots;
import dev.sluice.core.Core;
import dev.sluice.dashboard.view.Chart;
import dev.sluice.dashboard.view.Checkup;
import dev.sluice.dashboard.view.JobForm;
import dev.sluice.dashboard.view.LaneLoad;
import dev.sluice.dashboard.view.Lookback;
import dev.sluice.dashboard.view.Overview;
import dev.sluice.dashboard.view.Viewer;
import dev.sluice.job.Lane;
import dev.sluice.job.QueueScope;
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

/** The front page. */
@Path("/")
class OverviewPage {
    private static final int FAILURES_SHOWN = 5;

    private final Checkups checkups;
    private final Core core;
    private final Slots slots;

    OverviewPage(Checkups checkups, Core core, Slots slots) {
        this.checkups = checkups;
        this.core = core;
        this.slots = slots;
    }

    @GET
    @Needs(Scope.READ)
    public Uni<Response> overview(RoutingContext request) {
        return checkups.all(AccessToken.queuesOf(request)).chain(queues -> overview(queues, AccessToken.of(request)));
    }

    /** What a page that is not kept live asks, to learn whether the service and its store are still there. */
    @GET
    @Path("pulse")
    @Needs({Scope.READ, Scope.SUBMIT, Scope.WORK, Scope.OPERATE})
    public Uni<Response> pulse() {
        return ask(caller -> core.jobs.list(caller, JobFilter.ALL, Paging.of(null, 1)))
                .map(read -> Answers.nothing());
    }

    private Uni<Response> overview(List<Checkup> queues, AccessToken token) {
        Viewer viewer = Viewer.of(token);
        QueueScope scope = viewer.queues();
        return Answers.page(
                Uni.combine()
                        .all()
                        .unis(
                                checkups.causes(queues),
                                AllPages.<ScheduleView>of(
                                        (caller, paging) -> core.schedules.list(caller, paging, scope)),
                                ask(caller -> core.workers.unserved(caller, scope)),
                                ask(caller -> core.troubledJobs.lastFailed(caller, scope, FAILURES_SHOWN)),
                                ask(caller -> core.stats.overTime(caller, Lookback.HOUR.request(null, scope))))
                        .asTuple(),
                read -> Templates.overview(
                        Overview.of(
                                queues,
                                read.getItem1(),
                                read.getItem2(),
                                read.getItem3(),
                                read.getItem4(),
                                // A row may be meant for any queue.
                                scope.isAll() ? core.invalidRows.latest() : Optional.empty(),
                                read.getItem5(),
                                Instant.now()),
                        Chart.of(read.getItem5(), Lookback.HOUR, scope),
                        // They run the jobs of every queue.
                        scope.isAll() ? lanes() : List.of(),
                        JobForm.blank(),
                        !token.equals(AccessToken.ANYONE),
                        viewer));
    }

    private List<LaneLoad> lanes() {
        return Arrays.stream(Lane.values())
                .map(lane -> LaneLoad.of(lane, slots.busy(lane), slots.size(lane)))
                .toList();
    }
}
