package dev.sluice.dashboard;

import dev.sluice.dashboard.view.LaneLoad;
import dev.sluice.dashboard.view.Overview;
import dev.sluice.job.Lane;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.queue.Jobs;
import dev.sluice.queue.Queues;
import dev.sluice.queue.claim.Slots;
import dev.sluice.queue.request.Paging;
import dev.sluice.settings.Settings;
import dev.sluice.store.JobFilter;
import dev.sluice.store.JobStore;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** The front page. */
@Path("/")
class OverviewResource {
    private static final JobFilter FAILED = new JobFilter(null, State.FAILED, null, null, null);
    private static final Paging FAILURES_SHOWN = Paging.of(null, 5);

    private final Queues queues;
    private final Jobs jobs;
    private final Slots slots;
    private final Activity activity;
    private final boolean oneOfSeveral;
    private final boolean needsToken;

    OverviewResource(Queues queues, Jobs jobs, Slots slots, Activity activity, JobStore store, Settings settings) {
        this.queues = queues;
        this.jobs = jobs;
        this.slots = slots;
        this.activity = activity;
        oneOfSeveral = store.replicas().isPresent();
        needsToken = settings.token().isPresent();
    }

    @GET
    @Operation(hidden = true)
    public Uni<Response> overview() {
        return Answers.page(
                Uni.combine()
                        .all()
                        .unis(queues.all(), jobs.list(FAILED, FAILURES_SHOWN))
                        .asTuple(),
                read -> Templates.overview(
                        Overview.of(read.getItem1(), read.getItem2().items(), Instant.now()),
                        activity.chart(oneOfSeveral),
                        lanes(),
                        JobsResource.EXAMPLE,
                        needsToken));
    }

    @ServerExceptionMapper
    Response refused(Refusal refusal, HttpHeaders request) {
        return Answers.refused(refusal, request);
    }

    private List<LaneLoad> lanes() {
        return Arrays.stream(Lane.values())
                .map(lane -> LaneLoad.of(lane, slots.busy(lane), slots.size(lane)))
                .toList();
    }
}
