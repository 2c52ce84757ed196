package dev.sluice.handler.http;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Lane;
import dev.sluice.outbound.Destination;
import dev.sluice.outbound.DestinationGuard;
import dev.sluice.outbound.Keep;
import dev.sluice.outbound.Page;
import dev.sluice.outbound.Pages;
import dev.sluice.outbound.Request;
import dev.sluice.outbound.RequestHeaders;
import dev.sluice.outbound.ResultLimit;
import dev.sluice.outbound.Signer;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;

/** Delivers one request. A status of 2xx is a delivery, and nothing else is. */
@ApplicationScoped
class HttpHandler implements JobHandler<HttpInput, Page> {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final DestinationGuard guard;
    private final Signer signer;
    private final Pages pages;

    HttpHandler(DestinationGuard guard, Signer signer, Pages pages) {
        this.guard = guard;
        this.signer = signer;
        this.pages = pages;
    }

    @Override
    public String type() {
        return "http";
    }

    @Override
    public Lane lane() {
        return Lane.WAITING;
    }

    @Override
    public Duration timeout() {
        return TIMEOUT;
    }

    @Override
    public int attempts() {
        return 12;
    }

    @Override
    public String key(HttpInput input) {
        return destination(input).authority();
    }

    @Override
    public void check(HttpInput input) {
        guard.check("input.url", input.url());
        input.verb();
        input.content();
        RequestHeaders.check("input.headers", input.headers());
        Signer.check("input.secret", input.secret());
        Keep.check("input.keep", input.keep());
    }

    @Override
    public Uni<Page> run(HttpInput input, JobContext job) {
        Request request = Request.of(input.verb(), destination(input), input.headers(), input.content(), job);
        request.headers().add("webhook-id", job.id()).add("sluice-attempt", Integer.toString(job.attempt()));
        signer.sign(request, job.id(), input.secret());
        return pages.call(input.url(), request, new Keep(input.keep(), 1)).map(HttpHandler::delivered);
    }

    private static Destination destination(HttpInput input) {
        return Destination.parse("input.url", input.url());
    }

    private static Page delivered(Pages.Outcome outcome) {
        Page page = ResultLimit.fit(outcome.page());
        if (outcome.failure() != null) {
            throw outcome.failure().withResult(page);
        }
        return page;
    }
}
