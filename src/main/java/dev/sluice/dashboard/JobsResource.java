package dev.sluice.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.dashboard.view.JobDetail;
import dev.sluice.dashboard.view.JobList;
import dev.sluice.job.Names;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.queue.Jobs;
import dev.sluice.queue.Queues;
import dev.sluice.queue.WorkQueue;
import dev.sluice.queue.request.JobTypes;
import dev.sluice.queue.request.Submissions;
import dev.sluice.store.JobFilter;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** The list of jobs, a job's page, and the form that submits one. */
@Path("/jobs")
class JobsResource {
    /** A first job that needs no network. It stands between single quotes in a shell, so it holds none. */
    static final String EXAMPLE = """
            {"type": "report",
             "input": {"csv": "city,sales\\nOslo,120\\nLima,75\\nOslo,40",
                       "groupBy": ["city"], "metrics": ["count", "sum:sales"]}}""";

    private final Jobs jobs;
    private final Queues queues;
    private final WorkQueue workQueue;
    private final Submissions submissions;
    private final JobTypes types;

    JobsResource(Jobs jobs, Queues queues, WorkQueue workQueue, Submissions submissions, JobTypes types) {
        this.jobs = jobs;
        this.queues = queues;
        this.workQueue = workQueue;
        this.submissions = submissions;
        this.types = types;
    }

    @GET
    @Operation(hidden = true)
    public Uni<Response> list(
            @RestQuery @Nullable String id,
            @RestQuery @Nullable String queue,
            @RestQuery @Nullable String state,
            @RestQuery @Nullable String type,
            @RestQuery @Nullable String key,
            @RestQuery @Nullable String batch,
            @RestQuery @Nullable String cursor) {
        String sought = Fields.text(id);
        if (sought != null) {
            return jobs.get(sought, Duration.ZERO)
                    .map(job -> Answers.seeOther("/jobs/" + job.summary().id()));
        }
        JobFilter filter = new JobFilter(
                given(Fields.text(queue), name -> Names.name("queue", name)),
                given(Fields.text(state), State::of),
                given(Fields.text(type), name -> Names.name("type", name)),
                given(key, text -> Names.key("key", text)),
                given(Fields.text(batch), text -> Names.key("batch", text)));
        return Answers.page(
                Uni.combine()
                        .all()
                        .unis(jobs.list(filter, Fields.paging(cursor)), queues.all())
                        .asTuple(),
                read -> Templates.jobs(JobList.of(
                        filter, Fields.text(cursor), read.getItem1(), read.getItem2(), types.names(), Instant.now())));
    }

    @GET
    @Path("{id}")
    @Operation(hidden = true)
    public Uni<Response> job(@RestPath String id) {
        return Answers.page(jobs.get(id, Duration.ZERO), job -> Templates.job(JobDetail.of(job, Instant.now())));
    }

    @GET
    @Path("new")
    @Operation(hidden = true)
    public Uni<Response> form() {
        return Answers.page(Uni.createFrom().item(EXAMPLE), Templates::submit);
    }

    @POST
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Operation(hidden = true)
    public Uni<Response> submit(@RestForm @Nullable String job) {
        return Uni.createFrom()
                .item(() -> submissions.job(requireNonNullElse(job, "").getBytes(UTF_8), null))
                .runSubscriptionOn(Infrastructure.getDefaultWorkerPool())
                .chain(checked -> workQueue.submit(checked, null))
                .map(stored -> Answers.goTo("/jobs/" + stored.summary().id()));
    }

    @POST
    @Path("{id}/cancel")
    @Operation(hidden = true)
    public Uni<Response> cancel(@RestPath String id) {
        return jobs.cancel(id).map(job -> Answers.done("Cancelled the job."));
    }

    @POST
    @Path("{id}/retry")
    @Operation(hidden = true)
    public Uni<Response> retry(@RestPath String id) {
        return jobs.retry(id).map(job -> Answers.done("Queued the job."));
    }

    @ServerExceptionMapper
    Response refused(Refusal refusal, HttpHeaders request) {
        return Answers.refused(refusal, request);
    }

    private static <T> @Nullable T given(@Nullable String value, Function<String, T> read) {
        return value == null || value.isEmpty() ? null : read.apply(value);
    }
}
