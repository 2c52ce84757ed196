package dev.sluice.dashboard;

import dev.sluice.job.Errors;
import io.quarkus.qute.TemplateInstance;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.ResponseBuilder;
import jakarta.ws.rs.core.Response.Status;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jboss.resteasy.reactive.RestMulti;

/** The dashboard's kinds of answer. Each carries the security headers. */
final class Answers {
    static final String HTML = "text/html;charset=UTF-8";

    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    private Answers() {}

    /** Draws on the worker pool: a page can have a thousand rows, or a result of 4 MiB to read. */
    static <T> Uni<Response> page(Uni<T> data, Function<T, TemplateInstance> template) {
        return data.emitOn(Infrastructure.getDefaultWorkerPool())
                .map(loaded -> html(Status.OK, template.apply(loaded)).build());
    }

    /** Says what an action did. */
    static Response done(String message) {
        return html(Status.OK, Templates.message("succeeded", message)).build();
    }

    /** Says that an action found nothing to do, or did only a part. */
    static Response notice(String message) {
        return html(Status.OK, Templates.message("full", message)).build();
    }

    /** Says how an action is going, in messages that each take the place of the one before. */
    static RestMulti<String> lines(Multi<TemplateInstance> messages) {
        AtomicBoolean begun = new AtomicBoolean();
        Multi<String> lines = messages.invoke(() -> begun.set(true))
                .onFailure(failure -> begun.get())
                .recoverWithItem(
                        failure -> Templates.message("failed", "It stopped partway: " + Errors.describe(failure)))
                .map(TemplateInstance::render);
        // The last header has nginx pass each line on as it comes.
        return RestMulti.fromMultiData(lines)
                .header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("X-Accel-Buffering", "no")
                .build();
    }

    static Response nothing() {
        return secured(Status.NO_CONTENT)
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .build();
    }

    /** Has the browser leave the page that an action came from. A redirect would be followed out of sight. */
    static Response goTo(String path) {
        return secured(Status.NO_CONTENT).header(HttpHeaders.LOCATION, path).build();
    }

    static Response seeOther(String path) {
        return secured(Status.SEE_OTHER).header(HttpHeaders.LOCATION, path).build();
    }

    static ResponseBuilder secured(Status status) {
        return Response.status(status)
                .header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                // Under no-referrer a browser sends "Origin: null", which the cross-site check refuses.
                .header("Referrer-Policy", "same-origin")
                .header("Cross-Origin-Resource-Policy", "same-origin");
    }

    static ResponseBuilder html(Status status, TemplateInstance body) {
        return secured(status)
                .type(HTML)
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .entity(body.render());
    }
}
