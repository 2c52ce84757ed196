package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.dashboard.view.Limit;
import dev.sluice.dashboard.view.LimitsForm;
import dev.sluice.dashboard.view.QueueDetail;
import dev.sluice.dashboard.view.QueueList;
import dev.sluice.dashboard.view.RetryList;
import dev.sluice.dashboard.view.Trouble;
import dev.sluice.dashboard.view.Viewer;
import dev.sluice.job.Refusal;
import dev.sluice.service.TroubledKeys;
import dev.sluice.service.view.Page;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The list of queues, a queue's page, and what can be done with a queue. */
@Path("/queues")
class QueuePages {
    private final Core core;
    private final Checkups checkups;

    QueuePages(Core core, Checkups checkups) {
        this.core = core;
        this.checkups = checkups;
    }

    @GET
    @Needs(Scope.READ)
    public Uni<Response> list(
            @RestQuery @Nullable String name,
            @RestQuery @Nullable String status,
            @RestQuery @Nullable String cursor,
            RoutingContext request) {
        String label = FormFields.text(status);
        Trouble trouble = label == null ? null : Trouble.of(label);
        return Answers.page(
                checkups.all(AccessToken.queuesOf(request)),
                all -> Templates.queues(
                        QueueList.of(all, FormFields.text(name), trouble, FormFields.text(cursor), Instant.now()),
                        Viewer.of(request)));
    }

    @GET
    @Path("{name}")
    @Needs(Scope.READ)
    public Uni<Response> queue(
            @RestPath String name,
            @RestQuery @Nullable String key,
            @RestQuery @Nullable String cursor,
            RoutingContext request) {
        String sought = key == null || key.isEmpty() ? null : key;
        Uni<Page<TroubledKeys.Listed>> listed = sought == null
                ? ask(caller -> core.troubledKeys.list(caller, name, FormFields.text(cursor), FormFields.ROWS_A_PAGE))
                : findKey(name, sought).map(found -> new Page<>(found.stream().toList(), null));
        return checkups.of(name)
                .chain(queue -> Answers.page(
                        Uni.combine()
                                .all()
                                .unis(checkups.causes(List.of(queue)), listed)
                                .asTuple(),
                        read -> Templates.queue(
                                QueueDetail.of(
                                        queue,
                                        read.getItem1(),
                                        sought,
                                        read.getItem2(),
                                        FormFields.text(cursor),
                                        Instant.now()),
                                Viewer.of(request))));
    }

    @GET
    @Path("{name}/retrying")
    @Needs(Scope.READ)
    public Uni<Response> retrying(@RestPath String name, @RestQuery @Nullable String cursor) {
        return Answers.page(
                ask(caller -> core.troubledJobs.retrying(caller, name, FormFields.paging(cursor))),
                page -> Templates.retrying(RetryList.of(name, page, FormFields.text(cursor), Instant.now())));
    }

    @POST
    @Path("{name}/keys/pause")
    @Needs(Scope.OPERATE)
    public Uni<Response> pauseKey(@RestPath String name, @RestQuery @Nullable String key) {
        String exact = Refusal.required("key", key);
        return ask(caller -> core.troubledKeys.find(caller, name, exact))
                .chain(found -> found.isPresent()
                        ? ask(caller -> core.keys.setPaused(caller, name, exact, true))
                        : Uni.createFrom().failure(Refusal.notFound(name + " has no job with the key " + key)))
                .map(paused -> Answers.done("Paused the key " + key + ". It still accepts jobs."));
    }

    /** To resume a stopped key skips its failed job, so the page must have named that job in its warning. */
    @POST
    @Path("{name}/keys/resume")
    @Needs(Scope.OPERATE)
    public Uni<Response> resumeKey(
            @RestPath String name, @RestQuery @Nullable String key, @RestQuery @Nullable String skip) {
        String exact = Refusal.required("key", key);
        return ask(caller -> core.keys.get(caller, name, exact)).chain(before -> {
            String failed = before.failedJob();
            if (failed != null && !failed.equals(skip)) {
                throw Refusal.wrongState("the job " + failed
                        + " has just failed and stopped this key; retry it, or resume again to skip it");
            }
            return ask(caller -> core.keys.setPaused(caller, name, exact, false))
                    .map(resumed -> Answers.done(
                            "Resumed the key " + key + (failed == null ? "." : ", and skipped its failed job.")));
        });
    }

    @POST
    @Path("{name}/pause")
    @Needs(Scope.OPERATE)
    public Uni<Response> pause(@RestPath String name) {
        return ask(caller -> core.queues.setPaused(caller, name, true))
                .map(queue -> Answers.done("Paused " + name + ". It still accepts jobs."));
    }

    @POST
    @Path("{name}/resume")
    @Needs(Scope.OPERATE)
    public Uni<Response> resume(@RestPath String name) {
        return ask(caller -> core.queues.setPaused(caller, name, false))
                .map(queue -> Answers.done("Resumed " + name + "."));
    }

    @GET
    @Path("{name}/limits")
    @Needs(Scope.READ)
    public Uni<Response> limits(@RestPath String name, RoutingContext request) {
        return Answers.page(
                ask(caller -> core.queues.get(caller, name)),
                queue -> Templates.limits(LimitsForm.of(queue), Viewer.of(request)));
    }

    @POST
    @Path("{name}/limits")
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Needs(Scope.ADMIN)
    public Uni<Response> setLimits(@RestPath String name, MultivaluedMap<String, String> form) {
        return ask(caller -> core.queues.update(caller, name, current -> LimitsForm.edited(current, form)))
                .onFailure(Refusal.class)
                .transform(Limit::reworded)
                .map(queue -> Answers.done(LimitsForm.saved(queue)));
    }

    /** Spaces round a key are dropped, unless there is a key with them. */
    private Uni<Optional<TroubledKeys.Listed>> findKey(String queue, String typed) {
        return ask(caller -> core.troubledKeys.find(caller, queue, typed))
                .chain(exact -> exact.isPresent() || typed.isBlank()
                        ? Uni.createFrom().item(exact)
                        : ask(caller -> core.troubledKeys.find(caller, queue, typed.strip())));
    }
}
