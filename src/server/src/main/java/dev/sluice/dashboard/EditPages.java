package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.dashboard.view.EditForm;
import dev.sluice.job.Refusal;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/** The form that retries a job with another input. It needs an admin, since it could send stored credentials elsewhere. */
@Path("/jobs/{id}/edit")
class EditPages {
    private final Core core;

    EditPages(Core core) {
        this.core = core;
    }

    @GET
    @Needs(Scope.ADMIN)
    public Uni<Response> form(@RestPath String id) {
        return Answers.page(read(id), Templates::edit);
    }

    @POST
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Needs(Scope.ADMIN)
    public Uni<Response> save(@RestPath String id, @RestForm @Nullable String input, RoutingContext request) {
        return read(id).map(form -> form.patchTo(requireNonNullElse(input, ""))
                        .orElseThrow(() -> Refusal.invalid(
                                "the job has this input already; change it, or retry the job as it is")))
                .chain(patch ->
                        ask(caller -> core.jobs.editAndRetry(caller, id, patch, null, AccessToken.queuesOf(request))))
                .map(job -> Answers.done("Saved the input, and retried the job."));
    }

    private Uni<EditForm> read(String id) {
        return ask(caller -> core.jobs.get(caller, id, Duration.ZERO))
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .map(job -> EditForm.of(job.summary().id(), job.input()));
    }
}
