package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.core.Core;
import dev.sluice.dashboard.view.SignalForm;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.service.DurableFunctions.Signalled;
import dev.sluice.service.request.SignalRequest;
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

/** The form that sends a signal to a durable function. */
@Path("/jobs/{id}/signal")
class SignalPages {
    private final Core core;

    SignalPages(Core core) {
        this.core = core;
    }

    @GET
    @Needs(Scope.SUBMIT)
    public Uni<Response> form(@RestPath String id) {
        return Answers.page(
                ask(caller -> core.jobs.get(caller, id, Duration.ZERO)),
                job -> Templates.signal(SignalForm.of(job.summary())));
    }

    /** The same form with the same text stores one signal, however often it is sent. */
    @POST
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Needs(Scope.SUBMIT)
    public Uni<Response> send(
            @RestPath String id,
            @RestForm @Nullable String name,
            @RestForm @Nullable String value,
            @RestForm @Nullable String once,
            RoutingContext request) {
        return Uni.createFrom()
                .item(() -> new SignalRequest(id, null, null, name, SignalForm.value(value)))
                .runSubscriptionOn(Infrastructure.getDefaultWorkerPool())
                .chain(signal -> send(signal, once, AccessToken.queuesOf(request)))
                .map(sent -> Answers.done("Sent the signal “" + sent.name() + "”."));
    }

    private Uni<Signalled> send(SignalRequest signal, @Nullable String once, QueueScope scope) {
        byte[] body = Json.write(signal).bytes();
        if (body.length > Limits.JOB_BYTES) {
            throw Refusal.tooLarge("a signal may have at most 1 MiB");
        }
        return ask(
                caller -> core.functions.signal(caller, signal, FormFields.once(once, "/signal", body, scope), scope));
    }
}
